// A kernel's first code serves only its first local size. Others get code of their own, in any order.
#include "host.h"

static const char source[] = SOURCE(
    global int launches;
    kernel void k(global int *out) {
        out[get_global_linear_id()] = (get_global_id(0) >> 20) + get_local_size(0);
        if (get_global_linear_id() == 0)
            out[64] = ++launches;
    });

int main(void) {
    struct host h = open_host();
    cl_kernel kernel = MAKE(clCreateKernel, build(h, source, "-cl-std=CL2.0"), "k");
    cl_mem out = zeroed_ints(h, 65);
    SET(kernel, 0, out);
    const struct { size_t offset, local; } ranges[] = {
        {0, 16}, {0, 32}, {0, 7}, {(1UL << 31) - 32, 16}, {1UL << 40, 32}, {0, 1}, {0, 16}};
    for (int i = 0; i < 7; i++) {
        OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, &ranges[i].offset, SIZES(64), &ranges[i].local, NO_EVENTS));
        EQUAL(read_int(h, out, 40), ((ranges[i].offset + 40) >> 20) + ranges[i].local);
        EQUAL(read_int(h, out, 64), i + 1);
    }
}
