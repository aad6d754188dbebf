// An object lives while another object or a command needs it, and its destructors run last first.
#include "host.h"

static _Atomic int destroyed;

static void CL_CALLBACK memory_destroyed(cl_mem memory, void *turn) { CHECK(memory), EQUAL(destroyed++, (long)turn); }

static void CL_CALLBACK context_destroyed(cl_context context, void *turn) { CHECK(context), EQUAL(destroyed++, (long)turn); }

int main(void) {
    struct host h = open_host();
    cl_program program = build(h, "kernel void k(global int *in, global int *out) { *out = *in + 1; }", NULL);
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    cl_mem in = zeroed_ints(h, 1), out = zeroed_ints(h, 1);
    cl_event gate = MAKE(clCreateUserEvent, h.context), done;
    OK(clSetMemObjectDestructorCallback(in, memory_destroyed, (void *)1));
    OK(clSetMemObjectDestructorCallback(in, memory_destroyed, (void *)0));
    OK(clSetContextDestructorCallback(h.context, context_destroyed, (void *)2));

    OK(clRetainKernel(kernel));
    EQUAL(INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT), 2);
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    OK(clReleaseContext(h.context));
    EQUAL(INFO(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), program);
    EQUAL(INFO(cl_context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT), h.context);

    int got;
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    OK(clEnqueueTask(h.queue, kernel, 1, &gate, NULL));
    OK(clEnqueueReadBuffer(h.queue, out, CL_FALSE, 0, sizeof got, &got, 0, NULL, &done));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(in));
    OK(clReleaseMemObject(out));
    OK(clReleaseCommandQueue(h.queue));
    EQUAL(destroyed, 0);

    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &done));
    EQUAL(got, 1);
    await(&destroyed, 2);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(done));
    await(&destroyed, 3);
}
