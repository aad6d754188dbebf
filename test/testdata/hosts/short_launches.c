// The thread that enqueues a kernel may run it, once it has been short. It must then behave as any
// other launch does: when it faults, and in a chain behind an event. A kernel with a loop never runs there.
#include "host.h"

static const char source[] = SOURCE(
    kernel void k(global int *out, int amount, long offset) { out[get_global_id(0) + offset] += amount; }
    kernel void follow(global int *links) {
        int at = 0;
        while (at >= 0)
            at = links[at + get_global_id(0)];
        links[1] = at;
    });

static struct host h;
static cl_kernel kernel;

static cl_event launch(int amount, cl_long offset, cl_event after) {
    cl_event event;
    SET(kernel, 1, amount);
    SET(kernel, 2, offset);
    OK(clEnqueueNDRangeKernel(h.queue, kernel, 1, NULL, SIZES(64), SIZES(4), after != NULL, after ? &after : NULL, &event));
    return event;
}

static void be_short(void) {
    for (int i = 0; i < 200; i++) {
        OK(clReleaseEvent(launch(0, 0, NULL)));
        OK(clFinish(h.queue));
    }
}

// The last launch goes round until the host, after the call has returned, breaks the circle.
static void return_from_a_long_launch(cl_program program) {
    cl_kernel follow = MAKE(clCreateKernel, program, "follow");
    volatile int *links = clSVMAlloc(h.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 64 * sizeof(int), 0);
    OK(clSetKernelArgSVMPointer(follow, 0, (void *)links));
    for (int i = 0; i <= 200; i++) {
        links[0] = i < 200 ? -1 : 0;
        OK(clEnqueueTask(h.queue, follow, NO_EVENTS));
        links[0] = -2;
        OK(clFinish(h.queue));
    }
    EQUAL(links[1], -2);
}

int main(void) {
    char *message = NULL;
    h = open_listening_host(&message);
    cl_program program = build(h, source, NULL);
    return_from_a_long_launch(program);
    kernel = MAKE(clCreateKernel, program, "k");
    cl_mem out = zeroed_ints(h, 64);
    SET(kernel, 0, out);

    be_short();
    launch(20000, 0, NULL);
    EQUAL(read_int(h, out, 63), 20000);

    be_short();
    cl_event gate = MAKE(clCreateUserEvent, h.context);
    for (int i = 0; i < 5000; i++)
        OK(clReleaseEvent(launch(1, 0, gate)));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EQUAL(read_int(h, out, 0), 25000);

    be_short();
    cl_event faulty = launch(1, 1L << 44, NULL);
    EQUAL(clWaitForEvents(1, &faulty), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CONTAINS(message, "kernel k");
    launch(1, 0, NULL);
    EQUAL(read_int(h, out, 7), 25001);
}
