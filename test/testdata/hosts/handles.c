// A handle that is null, released or of another kind gives the code of the kind that is wanted.
#include "host.h"

enum { CONTEXT, QUEUE, MEMORY, PROGRAM, KERNEL, EVENT, KINDS };

static void make_all(void *made[KINDS]) {
    struct host h = open_host();
    made[CONTEXT] = h.context;
    made[QUEUE] = h.queue;
    made[MEMORY] = zeroed_ints(h, 1);
    made[PROGRAM] = build(h, "kernel void k(global int *out) {}", NULL);
    made[KERNEL] = MAKE(clCreateKernel, made[PROGRAM], "k");
    made[EVENT] = MAKE(clCreateUserEvent, h.context);
}

#define COMMON_CALLS(Kind, code) \
    EQUAL(clRetain##Kind(bad), code); \
    EQUAL(clRelease##Kind(bad), code); \
    EQUAL(clGet##Kind##Info(bad, 0, 0, NULL, NULL), code)

static void try_as(int kind, void *bad, void *live[KINDS]) {
    int word;
    switch (kind) {
    case CONTEXT:
        COMMON_CALLS(Context, CL_INVALID_CONTEXT);
        REFUSED(CL_INVALID_CONTEXT, clCreateBuffer, bad, 0, 4, NULL);
        REFUSED(CL_INVALID_CONTEXT, clCreatePipe, bad, 0, 4, 4, NULL);
        REFUSED(CL_INVALID_CONTEXT, clCreateUserEvent, bad);
        break;
    case QUEUE:
        COMMON_CALLS(CommandQueue, CL_INVALID_COMMAND_QUEUE);
        EQUAL(clFinish(bad), CL_INVALID_COMMAND_QUEUE);
        EQUAL(clEnqueueTask(bad, live[KERNEL], NO_EVENTS), CL_INVALID_COMMAND_QUEUE);
        break;
    case MEMORY:
        COMMON_CALLS(MemObject, CL_INVALID_MEM_OBJECT);
        EQUAL(clEnqueueReadBuffer(live[QUEUE], bad, CL_TRUE, 0, sizeof word, &word, NO_EVENTS), CL_INVALID_MEM_OBJECT);
        EQUAL(clSetKernelArg(live[KERNEL], 0, sizeof bad, &bad), bad ? CL_INVALID_MEM_OBJECT : CL_SUCCESS);
        break;
    case PROGRAM:
        COMMON_CALLS(Program, CL_INVALID_PROGRAM);
        EQUAL(clBuildProgram(bad, 0, NULL, NULL, NULL, NULL), CL_INVALID_PROGRAM);
        REFUSED(CL_INVALID_PROGRAM, clCreateKernel, bad, "k");
        break;
    case KERNEL:
        COMMON_CALLS(Kernel, CL_INVALID_KERNEL);
        EQUAL(clSetKernelArg(bad, 0, sizeof bad, NULL), CL_INVALID_KERNEL);
        EQUAL(clEnqueueTask(live[QUEUE], bad, NO_EVENTS), CL_INVALID_KERNEL);
        break;
    case EVENT:
        COMMON_CALLS(Event, CL_INVALID_EVENT);
        EQUAL(clWaitForEvents(1, (cl_event *)&bad), CL_INVALID_EVENT);
        EQUAL(clEnqueueMarkerWithWaitList(live[QUEUE], 1, (cl_event *)&bad, NULL), CL_INVALID_EVENT_WAIT_LIST);
    }
}

int main(void) {
    void *dead[KINDS], *live[KINDS];
    make_all(dead);
    OK(clReleaseEvent(dead[EVENT]) | clReleaseKernel(dead[KERNEL]) | clReleaseProgram(dead[PROGRAM]));
    OK(clReleaseMemObject(dead[MEMORY]) | clReleaseCommandQueue(dead[QUEUE]) | clReleaseContext(dead[CONTEXT]));
    make_all(live);
    for (int kind = 0; kind < KINDS; kind++) {
        try_as(kind, NULL, live);
        try_as(kind, dead[kind], live);
        for (int other = 0; other < KINDS; other++)
            if (other != kind) try_as(kind, live[other], live);
    }
}
