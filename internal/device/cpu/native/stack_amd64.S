// void call_on_stack(void *argument, void (*function)(void *), void *stack_top)
//
// The caller may be a thread of the host, with a small stack and any floating-point mode.

#define DEFAULT_MXCSR 0x1f80 // round to nearest, keep denormals, mask all exceptions

    .text
    .globl call_on_stack
    .hidden call_on_stack
    .type call_on_stack, @function
call_on_stack:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    lea -16(%rdx), %rsp
    stmxcsr (%rsp)
    movl $DEFAULT_MXCSR, 4(%rsp)
    ldmxcsr 4(%rsp)
    call *%rsi
    ldmxcsr (%rsp)
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size call_on_stack, . - call_on_stack

    .section .note.GNU-stack, "", @progbits
