// Division, barriers, recursion and sizes that would crash or hang a plain compiler's code.
#include <limits.h>

#include "fault.h"

static void division(struct host h) {
    enum { ITEMS = 37 };
    cl_kernel kernel = MAKE(clCreateKernel, build(h, SOURCE(
        kernel void k(global int *x, global int *y, global long *out, int zero) {
            int i = get_global_id(0), a = x[i], b = y[i];
            long wide = a == INT_MIN ? LONG_MIN : a;
            int4 quotients = (int4)(a) / (int4)(b, zero, -1, 1);
            out += 7 * i;
            out[0] = a / b, out[1] = a % b, out[2] = wide / b, out[3] = (uint)a % (uint)b, out[4] = quotients.x + quotients.w;
            out[5] = a / zero + a % zero + quotients.y + quotients.z + a / 0;
            out[6] = 1;
        }), "-w"), "k");
    int x[ITEMS], y[ITEMS], zero = 0;
    cl_long out[ITEMS][7];
    for (int i = 0; i < ITEMS; i++) x[i] = i % 4 ? 1000 - 77 * i : INT_MIN, y[i] = i % 5 - 2;
    cl_mem buffers[] = {MAKE(clCreateBuffer, h.context, CL_MEM_COPY_HOST_PTR, sizeof x, x),
                        MAKE(clCreateBuffer, h.context, CL_MEM_COPY_HOST_PTR, sizeof y, y), zeroed_ints(h, sizeof out / 4)};
    for (int i = 0; i < 3; i++) SET(kernel, i, buffers[i]);
    SET(kernel, 3, zero);
    for (size_t local = 1; local <= ITEMS; local += ITEMS - 1) {
        succeeds(h, kernel, ITEMS, local);
        OK(clEnqueueReadBuffer(h.queue, buffers[2], CL_TRUE, 0, sizeof out, out, NO_EVENTS));
        for (int i = 0; i < ITEMS; i++) {
            EQUAL(out[i][6], 1);
            if (y[i] == 0 || x[i] == INT_MIN) continue;
            cl_long want[] = {x[i] / y[i], x[i] % y[i], x[i] / y[i], (unsigned)x[i] % (unsigned)y[i], x[i] / y[i] + x[i]};
            for (int j = 0; j < 5; j++) EQUAL(out[i][j], want[j]);
        }
    }
}

static void barriers(struct host h) {
    cl_program program = build(h, SOURCE(
        void meet(void) { barrier(CLK_GLOBAL_MEM_FENCE); }
        kernel void arms(global int *out) {
            int i = get_local_id(0);
            if (i % 2) { out[i] = 1; meet(); out[i + 64] = out[i ^ 1]; } else { meet(); out[i] = 2; }
        }
        kernel void bare_arms(global int *out) {
            if (get_local_id(0) < 32) barrier(CLK_GLOBAL_MEM_FENCE); else barrier(CLK_GLOBAL_MEM_FENCE);
            out[get_local_id(0)] = 1;
        }
        kernel void rounds(global int *out) {
            for (int n = 0; n < get_local_id(0) / 16; n++) { out[get_local_id(0)]++; meet(); }
            out[64] = 1;
            meet();
            out[65] = 1;
        }
        kernel void skipped(global int *out) {
            if (get_local_id(0) == 5) meet();
            meet();
            out[0] = 1;
        }), "-w");
    const char *names[] = {"arms", "bare_arms", "rounds", "skipped"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CONTAINS(failure_of(h, kernel_on(program, names[i], zeroed_ints(h, 128)), 64, 64), "wait at different barriers");
}

static cl_kernel with_private_ints(struct host h, const char *define) {
    const char *source = SOURCE(kernel void k(global int *out) {
        int a[COUNT];
        a[COUNT - 1 - out[1]] = 7;
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[0] = a[COUNT - 1 - out[2]];
    });
    return MAKE(clCreateKernel, build(h, source, define), "k");
}

static void sizes(struct host h) {
    CONTAINS(failed_build(h, "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } kernel void k(global int *p) { *p = f(*p); }"),
             "recursion (f calls f)");
    CONTAINS(failed_build(h, "kernel void k(global int *p) { int a[1L << 50]; a[*p] = 1; *p = a[p[1]]; }"),
             "4503599627370496 bytes, and the limit is 1073741824");

    cl_mem out = zeroed_ints(h, 3);
    cl_kernel kernel = with_private_ints(h, "-DCOUNT=10000000"); // more than any stack
    SET(kernel, 0, out);
    succeeds(h, kernel, 8, 4);
    EQUAL(read_int(h, out, 0), 7);
    kernel = with_private_ints(h, "-DCOUNT=250000000");
    SET(kernel, 0, out);
    CONTAINS(failure_of(h, kernel, 4096, 4096), "a work-group needs 4096");
    CONTAINS(report, "and can have at most");

    kernel = kernel_on(build(h, "kernel void k(global int *p) { local int a[1 << 20]; a[*p] = 1; *p = a[p[1]]; }", NULL), "k", out);
    EQUAL(clEnqueueTask(h.queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
    CONTAINS(report, "4194304");
    CONTAINS(report, "262144");
}

int main(void) {
    struct host h = open_reporting_host();
    division(h);
    barriers(h);
    sizes(h);
    survive_a_kernel(h);
}
