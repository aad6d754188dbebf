// A kernel that faults with a reservation or a lease leaves the pipe usable, with all that was committed.
#include "fault.h"

static const char *source = SOURCE(
    kernel void put(write_only pipe int p, int count, volatile global int *then) {
        for (int i = 0; i < count; i++) write_pipe(p, &i);
        *then = 1;
    }
    kernel void put_with_gaps(write_only pipe int p, int count, volatile global int *then) {
        for (int i = 0; i < count; i++) {
            reserve_write_pipe(p, 2);
            write_pipe(p, &i);
        }
        *then = 1;
    }
    kernel void take_with_gap(read_only pipe int p, int count, volatile global int *then) {
        int packet;
        reserve_read_pipe(p, count);
        read_pipe(p, &packet);
        *then = 1;
    }
    // Stores how many packets there were, and then those.
    kernel void drain(read_only pipe int p, int count, global int *out) {
        for (out[0] = 0; out[0] < count && read_pipe(p, out + 1 + out[0]) == 0;) out[0]++;
    });

enum { CAPACITY = 100 };

static struct host h;
static cl_program program;
static cl_mem tube, out;

static cl_kernel prepared(const char *name, int count, cl_mem buffer) {
    cl_kernel kernel = kernel_on(program, name, tube);
    SET(kernel, 1, count);
    SET(kernel, 2, buffer);
    return kernel;
}

static void holds(int first, int count) {
    succeeds(h, prepared("drain", CAPACITY + 1, out), 1, 1);
    EQUAL(read_int(h, out, 0), count);
    for (int i = 0; i < count; i++) EQUAL(read_int(h, out, 1 + i), first + i);
}

int main(void) {
    h = open_reporting_host();
    program = build(h, source, "-cl-std=CL2.0");
    tube = MAKE(clCreatePipe, h.context, 0, sizeof(int), CAPACITY, NULL);
    out = zeroed_ints(h, CAPACITY + 2);
    // Each round starts at another place in the ring.
    for (int round = 0; round < 10; round++) {
        failure_of(h, prepared("put", 43, NULL), 1, 1);
        holds(0, 43);
        failure_of(h, prepared("put_with_gaps", 30, NULL), 1, 1);
        holds(0, 30);
        succeeds(h, prepared("put", CAPACITY, out), 1, 1);
        failure_of(h, prepared("take_with_gap", 5, NULL), 1, 1);
        holds(6, CAPACITY - 6);
    }
}
