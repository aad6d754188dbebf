#include "interrupted.h"
#include "machine.h"

uintptr_t stack_pointer_of(const ucontext_t *context) { return context->uc_mcontext.gregs[REG_RSP]; }

uintptr_t instruction_of(const siginfo_t *info, const ucontext_t *context) {
    return context->uc_mcontext.gregs[REG_RIP] - (info->si_signo == SIGTRAP);
}

uintptr_t return_address_of(const ucontext_t *context) { return *(const uintptr_t *)stack_pointer_of(context); }

enum brood_fault_kind access_of(const siginfo_t *info, const ucontext_t *context) {
    enum { PAGE_FAULT = 14, WAS_WRITE = 2 };
    (void)info;
    const greg_t *registers = context->uc_mcontext.gregs;
    if (registers[REG_TRAPNO] != PAGE_FAULT)
        return BROOD_BAD_ADDRESS;
    return registers[REG_ERR] & WAS_WRITE ? BROOD_BAD_WRITE : BROOD_BAD_READ;
}

void call_again(ucontext_t *context, void *argument, void (*function)(void *), void *stack_top) {
    greg_t *registers = context->uc_mcontext.gregs;
    registers[REG_RSP] = (uintptr_t)stack_top - 16;
    registers[REG_RIP] = (uintptr_t)call_again_on_stack;
    registers[REG_RDI] = (uintptr_t)argument;
    registers[REG_RSI] = (uintptr_t)function;
}
