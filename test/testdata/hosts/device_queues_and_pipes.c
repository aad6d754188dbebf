// Device queues and pipes are made, described and passed to kernels.
#include "host.h"

static struct host h;
static _Atomic int advised;

static const char *source = SOURCE(
    kernel void k(global int *out) { if (enqueue_kernel(get_default_queue(), 0, ndrange_1D(3), ^{ atomic_inc(out); })) *out = 0; }
    kernel void on(queue_t queue, global int *out) { enqueue_kernel(queue, 0, ndrange_1D(5), ^{ atomic_inc(out); }); }
    kernel void produce(write_only pipe int to) { int id = get_global_id(0); write_pipe(to, &id); }
    kernel void consume(read_only pipe int from, global int *out) { int id; if (!read_pipe(from, &id)) atomic_add(out, id); });

static void CL_CALLBACK advise(const char *message, const void *details, size_t size, void *counter) {
    CHECK(details || size == 0);
    if (strstr(message, "default")) ++*(_Atomic int *)counter;
}

static cl_command_queue device_queue(cl_bitfield extra) {
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | extra,
        CL_QUEUE_SIZE, INFO(cl_uint, clGetDeviceInfo, h.device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), 0};
    return MAKE(clCreateCommandQueueWithProperties, h.context, h.device, properties);
}

static cl_command_queue default_queue(void) {
    return INFO(cl_command_queue, clGetCommandQueueInfo, h.queue, CL_QUEUE_DEVICE_DEFAULT);
}

static void queues(cl_program program) {
    CHECK(!default_queue());
    EQUAL(result_of(h, program), 0);
    await(&advised, 1);

    cl_command_queue first = device_queue(CL_QUEUE_ON_DEVICE_DEFAULT), second = device_queue(0);
    EQUAL(default_queue(), first);
    EQUAL(device_queue(CL_QUEUE_ON_DEVICE_DEFAULT), first);
    EQUAL(INFO(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_REFERENCE_COUNT), 2);
    EQUAL(clFinish(first), CL_INVALID_COMMAND_QUEUE);
    EQUAL(result_of(h, program), 3);

    cl_kernel on = MAKE(clCreateKernel, program, "on");
    cl_mem out = zeroed_ints(h, 1);
    EQUAL(clSetKernelArg(on, 0, sizeof h.queue, &h.queue), CL_INVALID_DEVICE_QUEUE);
    SET(on, 0, second);
    SET(on, 1, out);
    OK(clEnqueueTask(h.queue, on, NO_EVENTS));
    EQUAL(read_int(h, out, 0), 5);

    OK(clSetDefaultDeviceCommandQueue(h.context, h.device, second));
    EQUAL(default_queue(), second);
    EQUAL(result_of(h, program), 3);
}

static void pipes(cl_program program) {
    cl_mem pipe = MAKE(clCreatePipe, h.context, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, 4, 10, (cl_pipe_properties[]){0});
    EQUAL(INFO(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 10);
    EQUAL(INFO(cl_uint, clGetMemObjectInfo, pipe, CL_MEM_TYPE), CL_MEM_OBJECT_PIPE);
    cl_kernel produce = MAKE(clCreateKernel, program, "produce"), consume = MAKE(clCreateKernel, program, "consume");
    EQUAL(INFO(cl_uint, clGetKernelArgInfo, produce, 0, CL_KERNEL_ARG_ACCESS_QUALIFIER), CL_KERNEL_ARG_ACCESS_WRITE_ONLY);

    cl_mem out = zeroed_ints(h, 1), wider = MAKE(clCreatePipe, h.context, 0, 8, 10, NULL);
    EQUAL(clSetKernelArg(produce, 0, sizeof out, &out), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(consume, 1, sizeof pipe, &pipe), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(produce, 0, sizeof wider, &wider), CL_INVALID_ARG_VALUE);
    SET(produce, 0, pipe);
    SET(consume, 0, pipe);
    SET(consume, 1, out);
    OK(clEnqueueNDRangeKernel(h.queue, produce, 1, NULL, SIZES(10), NULL, NO_EVENTS));
    OK(clEnqueueNDRangeKernel(h.queue, consume, 1, NULL, SIZES(12), NULL, NO_EVENTS));
    EQUAL(read_int(h, out, 0), 45);
}

int main(void) {
    h = open_host();
    h.context = MAKE(clCreateContextFromType, NULL, CL_DEVICE_TYPE_DEFAULT, advise, &advised);
    h.queue = MAKE(clCreateCommandQueue, h.context, h.device, 0);
    cl_program program = build(h, source, "-cl-std=CL2.0 -cl-kernel-arg-info");
    EQUAL(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 4);
    queues(program);
    pipes(program);
}
