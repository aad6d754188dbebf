// Catches a kernel's fault. Nothing is saved beforehand: the scheduler keeps all its state in the
// worker slot, so the stack of its innermost turn is simply dropped, and that turn starts again.
#include "fault.h"

#include <pthread.h>
#include <ucontext.h>

#include "activation.h"

__thread struct brood_worker_slot *current_slot __attribute__((tls_model("initial-exec")));

static void recover(void *argument) {
    struct brood_worker_slot *slot = argument;
    abandon_faulted(slot);
    slot_run(slot);
}

static enum brood_fault_kind kind_of(const siginfo_t *info, const greg_t *registers) {
    enum { PAGE_FAULT = 14, WAS_WRITE = 2 };
    if (info->si_signo != SIGSEGV && info->si_signo != SIGBUS)
        return BROOD_TRAP;
    if (registers[REG_TRAPNO] != PAGE_FAULT)
        return BROOD_BAD_ADDRESS;
    return registers[REG_ERR] & WAS_WRITE ? BROOD_BAD_WRITE : BROOD_BAD_READ;
}

bool fault_catch(const siginfo_t *info, ucontext_t *context) {
    struct brood_worker_slot *slot = current_slot;
    // A signal that was sent, or that a handler on another stack has raised, is the host's.
    if (!slot || !slot->running || !info || !context || info->si_code <= 0)
        return false;
    greg_t *registers = context->uc_mcontext.gregs;
    uint64_t depth = (uintptr_t)slot->stack_top - registers[REG_RSP];
    if (depth > STACK_BYTES + STACK_GUARD_BYTES)
        return false;

    slot->fault = (struct brood_fault){
        .kind = depth > STACK_BYTES ? BROOD_STACK_OVERFLOW : kind_of(info, registers),
        .address = (uintptr_t)info->si_addr,
        .instruction = registers[REG_RIP] - (info->si_signo == SIGTRAP),
        .caller = depth > STACK_BYTES ? 0 : *(const uint64_t *)registers[REG_RSP] - 1,
    };
    registers[REG_RSP] = (uintptr_t)slot->turn_top - 16;
    registers[REG_RIP] = (uintptr_t)call_again_on_stack;
    registers[REG_RDI] = (uintptr_t)slot;
    registers[REG_RSI] = (uintptr_t)recover;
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
