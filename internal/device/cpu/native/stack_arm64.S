// call_on_stack, as in stack_amd64.S. The two words below the top keep the frame pointer, and the
// caller's floating-point control and status.

#define FRAME_BYTES 160

    .text
    .globl call_on_stack, call_again_on_stack
    .hidden call_on_stack, call_again_on_stack
    .type call_on_stack, %function
    .p2align 2
call_on_stack:
    .cfi_startproc
    stp x29, x30, [sp, -FRAME_BYTES]!
    .cfi_def_cfa_offset FRAME_BYTES
    .cfi_offset x29, -FRAME_BYTES
    .cfi_offset x30, 8 - FRAME_BYTES
    mov x29, sp
    .cfi_def_cfa_register x29
    stp x19, x20, [sp, 16]
    stp x21, x22, [sp, 32]
    stp x23, x24, [sp, 48]
    stp x25, x26, [sp, 64]
    stp x27, x28, [sp, 80]
    stp d8, d9, [sp, 96]
    stp d10, d11, [sp, 112]
    stp d12, d13, [sp, 128]
    stp d14, d15, [sp, 144]
    sub sp, x2, 16
    mrs x9, fpcr
    mrs x10, fpsr
    stp w9, w10, [sp]
    str x29, [sp, 8]
call_again_on_stack:
    ldr x29, [sp, 8]
    msr fpcr, xzr // round to nearest, keep denormals, trap nothing
    blr x1
    ldp w9, w10, [sp]
    msr fpcr, x9
    msr fpsr, x10
    mov sp, x29
    ldp x19, x20, [sp, 16]
    ldp x21, x22, [sp, 32]
    ldp x23, x24, [sp, 48]
    ldp x25, x26, [sp, 64]
    ldp x27, x28, [sp, 80]
    ldp d8, d9, [sp, 96]
    ldp d10, d11, [sp, 112]
    ldp d12, d13, [sp, 128]
    ldp d14, d15, [sp, 144]
    ldp x29, x30, [sp], FRAME_BYTES
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret
    .cfi_endproc
    .size call_on_stack, . - call_on_stack

    .section .note.GNU-stack, "", %progbits
