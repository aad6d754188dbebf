// The thread that enqueues a kernel may run it, once it has been short. It must then behave as any
// other launch does: when it turns out long, when it faults, and in a chain behind an event.
#include "host.h"

static const char source[] = SOURCE(
    kernel void k(global int *out, int rounds, long offset) {
        for (int i = 0; i < rounds; i++)
            atomic_inc(&out[get_global_id(0) + offset]);
    });

static struct host h;
static cl_kernel kernel;

static cl_event launch(int rounds, cl_long offset, cl_event after) {
    cl_event event;
    SET(kernel, 1, rounds);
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

int main(void) {
    char *message = NULL;
    h = open_listening_host(&message);
    kernel = MAKE(clCreateKernel, build(h, source, NULL), "k");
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
    launch(1, 0, NULL);
    EQUAL(read_int(h, out, 7), 25001);
}
