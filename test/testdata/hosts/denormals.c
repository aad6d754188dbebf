// -cl-denorms-are-zero flushes denormals in that program's kernels, and nowhere else.
#include "fault.h"

// Doubles the least denormal. Adding to what was there hides the operand from the compiler.
static const char *source = "kernel void k(global int *out) { *out = as_int(as_float(*out + 1) * 2.0f); }";

int main(void) {
    struct host h = open_reporting_host();
    cl_program flushing = build(h, source, "-cl-denorms-are-zero"), keeping = build(h, source, NULL);
    cl_kernel faulty = kernel_on(flushing, "k", NULL);
    for (int i = 0; i < 100; i++) {
        EQUAL(result_of(h, flushing), 0);
        EQUAL(result_of(h, keeping), 2);
        failure_of(h, faulty, 1, 1);
        EQUAL(result_of(h, keeping), 2);
        volatile float least = 0x1p-149f;
        CHECK(least * 2 > least);
    }
}
