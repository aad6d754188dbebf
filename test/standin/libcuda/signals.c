// The host is often a Go program too, and needs its own handlers: SIGURG preempts its goroutines.
// This library's runtime sends no signal (see make/standin.mk), and expects none.
#include "signals.h"

#include <signal.h>
#include <stddef.h>

static const int taken[] = {SIGSEGV, SIGBUS, SIGFPE, SIGPIPE, SIGURG};
#define COUNT (sizeof taken / sizeof *taken)

static struct sigaction host_actions[COUNT];

// The priority puts this before the constructor that starts Go.
__attribute__((constructor(101))) static void remember_signals(void) {
    for (size_t i = 0; i < COUNT; i++) sigaction(taken[i], NULL, &host_actions[i]);
}

void standin_return_signals(void) {
    for (size_t i = 0; i < COUNT; i++) sigaction(taken[i], &host_actions[i], NULL);
}
