#include "interrupted.h"
#include "machine.h"

uintptr_t stack_pointer_of(const ucontext_t *context) { return context->uc_mcontext.sp; }

uintptr_t instruction_of(const siginfo_t *info, const ucontext_t *context) {
    (void)info;
    return context->uc_mcontext.pc;
}

uintptr_t return_address_of(const ucontext_t *context) { return context->uc_mcontext.regs[30]; }

// Linux tells this in the signal's frame too, but emulators do not.
static bool writes(uint32_t instruction) {
    static const struct {
        uint32_t mask, bits;
        bool writes;
    } forms[] = {
        {0x3f20fc00, 0x3820c000, false}, // ldapr
        {0x3f200c00, 0x38200000, true},  // an atomic update
        {0x3fa00000, 0x08a00000, true},  // cas
        {0x3ec00000, 0x38800000, false}, // a load that extends the sign
        {0x3fc00000, 0x19800000, false}, // the same, which acquires
        {0x0a400000, 0x08000000, true},  // any other store, which has bit 22 clear
        {0xfe000000, 0xe4000000, true},  // a store of SVE, in the C library
        {0xffffffe0, 0xd50b7420, true},  // dc zva, with which it clears memory
    };
    for (size_t i = 0; i < COUNT(forms); i++)
        if ((instruction & forms[i].mask) == forms[i].bits)
            return forms[i].writes;
    return false;
}

enum brood_fault_kind access_of(const siginfo_t *info, const ucontext_t *context) {
    uintptr_t instruction = context->uc_mcontext.pc;
    if ((info->si_signo == SIGBUS && info->si_code == BUS_ADRALN) || (uintptr_t)info->si_addr == instruction)
        return BROOD_BAD_ADDRESS;
    return writes(*(const uint32_t *)instruction) ? BROOD_BAD_WRITE : BROOD_BAD_READ;
}

void call_again(ucontext_t *context, void *argument, void (*function)(void *), void *stack_top) {
    mcontext_t *registers = &context->uc_mcontext;
    registers->sp = (uintptr_t)stack_top - 16;
    registers->pc = (uintptr_t)call_again_on_stack;
    registers->regs[0] = (uintptr_t)argument;
    registers->regs[1] = (uintptr_t)function;
}
