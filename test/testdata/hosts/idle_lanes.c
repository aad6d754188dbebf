// A store that one item makes to a shared address is safe in all the gangs where no item makes it.
#include "host.h"

static const char source[] = SOURCE(
    private int *global pointer;
    kernel void k(global int *out) {
        uint id = get_global_id(0);
        int mine = 3;
        if (id != 0) {
            out[id] = 1;
            return;
        }
        pointer = &mine;
        out[0] = *pointer;
    });

int main(void) {
    struct host h = open_host();
    cl_kernel kernel = MAKE(clCreateKernel, build(h, source, "-cl-std=CL2.0"), "k");
    cl_mem out = zeroed_ints(h, 8192);
    SET(kernel, 0, out);
    OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, NULL, SIZES(8192), NULL, NO_EVENTS));
    EQUAL(read_int(h, out, 0), 3);
    EQUAL(read_int(h, out, 8191), 1);
}
