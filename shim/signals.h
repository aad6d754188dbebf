// Keeps the host's signals the host's, although Go's runtime takes five of them when it starts.
#ifndef BROOD_SIGNALS_H
#define BROOD_SIGNALS_H

#include <signal.h>

// These two surround a thread's first call into Go. Go's own threads inherit the full mask, so the
// host's signals go to the host's threads; and Go's changes to this thread's mask are undone.
sigset_t block_signals(void);
void restore_signal_mask(const sigset_t *mask);

// These two surround the loading of the core.
void remember_host_signals(void);
void return_spare_signals(void *core); // which is NULL if the loading failed

// For a forked child, in which the runtime that took the signals no longer runs.
void return_fault_signals(void);

#endif
