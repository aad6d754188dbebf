// How a signal that a kernel raises becomes the failure of its launch.
#pragma once

#include <signal.h>

#include "pool.h"

// ---- handler.c

extern const int fault_signals[5];

// Puts Brood's handlers in front of any that the host has set since the last call. It asks the
// system only if some time has passed.
void handlers_refresh(uint64_t now_in_ticks);

// ---- fault.c

// The worker slot in which this thread is taking a turn. With this model a handler can read it safely.
extern __thread struct brood_worker_slot *current_slot __attribute__((tls_model("initial-exec")));

// Tells whether the signal is a kernel's. If so, the return from the handler abandons that kernel.
bool fault_catch(const siginfo_t *info, ucontext_t *context);
// A fault would end the process on a thread that blocks its signal.
bool thread_can_catch_faults(uint64_t now_in_ticks);

// How long what the system has said about signals is trusted: some 100 microseconds.
enum { SIGNAL_CHECK_TICKS = 400 * 1000 };
