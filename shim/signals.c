#include "signals.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

// Go must see faults, to turn its own into panics. It passes all others to the host's handler.
static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE};

// Go can do without these. The core is linked so that it sends no SIGURG (see make/platform.mk),
// and it writes to pipes only on its own threads, where SIGPIPE is blocked.
static const int spare_signals[] = {SIGPIPE, SIGURG};

static struct sigaction host_actions[NSIG], go_actions[NSIG];
// Takes away the handlers that catch kernels' faults, which stand in front of Go's and the host's.
static void (*remove_kernel_handlers)(void);

static void read_actions(const int *signals, size_t count, struct sigaction *actions) {
    for (size_t i = 0; i < count; i++) sigaction(signals[i], NULL, &actions[signals[i]]);
}

sigset_t block_signals(void) {
    sigset_t all, before;
    sigfillset(&all);
    for (size_t i = 0; i < COUNT(fault_signals); i++) sigdelset(&all, fault_signals[i]);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

void restore_signal_mask(const sigset_t *mask) { pthread_sigmask(SIG_SETMASK, mask, NULL); }

void remember_host_signals(void) {
    read_actions(fault_signals, COUNT(fault_signals), host_actions);
    read_actions(spare_signals, COUNT(spare_signals), host_actions);
}

void return_spare_signals(void *core) {
    remove_kernel_handlers = core ? dlsym(core, "brood_remove_handlers") : NULL;
    read_actions(fault_signals, COUNT(fault_signals), go_actions);
    for (size_t i = 0; i < COUNT(spare_signals); i++) sigaction(spare_signals[i], &host_actions[spare_signals[i]], NULL);
}

void return_fault_signals(void) {
    if (remove_kernel_handlers) remove_kernel_handlers();
    for (size_t i = 0; i < COUNT(fault_signals); i++) {
        int number = fault_signals[i];
        struct sigaction current;
        sigaction(number, NULL, &current);
        // A handler that the host has set since then stays.
        if (current.sa_sigaction == go_actions[number].sa_sigaction) sigaction(number, &host_actions[number], NULL);
    }
}
