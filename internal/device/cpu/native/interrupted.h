// The registers of code that a signal has interrupted. Each architecture has its own interrupted_*.c.
#pragma once

#include <signal.h>
#include <ucontext.h>

#include "runtime.h"

uintptr_t stack_pointer_of(const ucontext_t *context);
// An address in the instruction that has raised the signal.
uintptr_t instruction_of(const siginfo_t *info, const ucontext_t *context);
// It is right only in a function that calls none, and keeps nothing on the stack.
uintptr_t return_address_of(const ucontext_t *context);
// For SIGSEGV and SIGBUS.
enum brood_fault_kind access_of(const siginfo_t *info, const ucontext_t *context);
// Makes the handler return to call_again_on_stack.
void call_again(ucontext_t *context, void *argument, void (*function)(void *), void *stack_top);
