// void call_on_stack(void *argument, void (*function)(void *), void *stack_top)
//
// The caller may be a thread of the host, with a small stack and any floating-point mode.
//
// All that the return needs is kept outside registers, so a signal handler can give the function
// up. It goes on at call_again_on_stack, with the stack pointer 16 bytes below the top and another
// argument and function.

#define DEFAULT_MXCSR 0x1f80 // round to nearest, keep denormals, mask all exceptions

    .text
    .globl call_on_stack, call_again_on_stack
    .hidden call_on_stack, call_again_on_stack
    .type call_on_stack, @function
call_on_stack:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    lea -16(%rdx), %rsp
    mov %rbp, 8(%rsp)
    stmxcsr (%rsp)
call_again_on_stack:
    mov 8(%rsp), %rbp
    movl $DEFAULT_MXCSR, 4(%rsp)
    ldmxcsr 4(%rsp)
    call *%rsi
    ldmxcsr (%rsp)
    lea -40(%rbp), %rsp
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size call_on_stack, . - call_on_stack

    .section .note.GNU-stack, "", @progbits
