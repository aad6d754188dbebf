// Catches a kernel's fault. Nothing is saved beforehand: the scheduler keeps all its state in the
// worker slot, so the stack of its innermost turn is simply dropped, and that turn starts again.
#include "fault.h"

#include <pthread.h>

#include "activation.h"
#include "interrupted.h"

__thread struct brood_worker_slot *current_slot __attribute__((tls_model("initial-exec")));

static void recover(void *argument) {
    struct brood_worker_slot *slot = argument;
    abandon_faulted(slot);
    slot_run(slot);
}

bool fault_catch(const siginfo_t *info, ucontext_t *context) {
    struct brood_worker_slot *slot = current_slot;
    // A signal that was sent, or that a handler on another stack has raised, is the host's.
    if (!slot || !slot->running || !info || !context || info->si_code <= 0)
        return false;
    uint64_t depth = (uintptr_t)slot->stack_top - stack_pointer_of(context);
    if (depth > STACK_BYTES + STACK_GUARD_BYTES)
        return false;

    bool is_access = info->si_signo == SIGSEGV || info->si_signo == SIGBUS;
    slot->fault = (struct brood_fault){
        .kind = depth > STACK_BYTES ? BROOD_STACK_OVERFLOW : is_access ? access_of(info, context) : BROOD_TRAP,
        .address = (uintptr_t)info->si_addr,
        .instruction = instruction_of(info, context),
        .caller = depth > STACK_BYTES ? 0 : return_address_of(context) - 1,
    };
    call_again(context, slot, recover, slot->turn_top);
    return true;
}

bool thread_can_catch_faults(uint64_t now) {
    static __thread uint64_t unblocked_at __attribute__((tls_model("initial-exec")));
    if (now - unblocked_at < SIGNAL_CHECK_TICKS)
        return true;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (size_t i = 0; i < COUNT(fault_signals); i++)
        if (sigismember(&blocked, fault_signals[i]))
            return false;
    unblocked_at = now;
    return true;
}
