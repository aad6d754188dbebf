// Each wrong argument gives the spec's error code, and leaves everything usable.
#include <stdint.h>

#include "host.h"

static struct host h, other;

static void handles(void) {
    cl_mem dead = zeroed_ints(h, 1);
    OK(clReleaseMemObject(dead));
    zeroed_ints(h, 1);
    EQUAL(clRetainMemObject(dead), CL_INVALID_MEM_OBJECT);
    EQUAL(clReleaseMemObject(dead), CL_INVALID_MEM_OBJECT);
    EQUAL(clFinish((cl_command_queue)h.context), CL_INVALID_COMMAND_QUEUE);
    EQUAL(clRetainContext((cl_context)h.queue), CL_INVALID_CONTEXT);
    EQUAL(clReleaseKernel((cl_kernel)h.device), CL_INVALID_KERNEL);
    EQUAL(clRetainProgram((cl_program)h.platform), CL_INVALID_PROGRAM);
    EQUAL(clRetainDevice((cl_device_id)h.context), CL_INVALID_DEVICE);
}

static void contexts_and_queues(void) {
    cl_context_properties platform = (cl_context_properties)h.platform;
    cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0};
    cl_context_properties unknown[] = {CL_CONTEXT_PLATFORM, platform, 1, 0, 0};
    REFUSED(CL_INVALID_PROPERTY, clCreateContext, twice, 1, &h.device, NULL, NULL);
    REFUSED(CL_INVALID_PROPERTY, clCreateContext, unknown, 1, &h.device, NULL, NULL);
    REFUSED(CL_INVALID_VALUE, clCreateContext, NULL, 1, &h.device, NULL, &h);
    REFUSED(CL_DEVICE_NOT_FOUND, clCreateContextFromType, NULL, CL_DEVICE_TYPE_CUSTOM, NULL, NULL);
    char small;
    EQUAL(clGetContextInfo(h.context, CL_CONTEXT_DEVICES, sizeof small, &small, NULL), CL_INVALID_VALUE);
    EQUAL(clGetDeviceInfo(h.device, 0, 0, NULL, NULL), CL_INVALID_VALUE);

    cl_queue_properties wrong[][5] = {
        {CL_QUEUE_PROPERTIES, 1 << 20},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_SIZE, UINT64_MAX},
        {CL_QUEUE_SIZE, 1024},
        {1, 1},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        REFUSED(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, h.context, h.device, wrong[i]);
    REFUSED(CL_INVALID_DEVICE, clCreateCommandQueue, h.context, NULL, 0);
    EQUAL(clGetCommandQueueInfo(h.queue, CL_QUEUE_SIZE, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
    EQUAL(clSetDefaultDeviceCommandQueue(h.context, h.device, h.queue), CL_INVALID_COMMAND_QUEUE);
}

static void memory(void) {
    int data[4];
    REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, h.context, 0, 0, NULL);
    REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, h.context, 0, SIZE_MAX, NULL);
    REFUSED(CL_INVALID_VALUE, clCreateBuffer, h.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL);
    REFUSED(CL_INVALID_VALUE, clCreateBuffer, h.context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, data);
    REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer, h.context, CL_MEM_USE_HOST_PTR, 4, NULL);
    REFUSED(CL_INVALID_HOST_PTR, clCreateBuffer, h.context, 0, 4, data);
    REFUSED(CL_INVALID_PROPERTY, clCreateBufferWithProperties, h.context, ((cl_mem_properties[]){1, 1, 0}), 0, 4, NULL);

    cl_mem buffer = MAKE(clCreateBuffer, h.context, CL_MEM_READ_ONLY, 1024, NULL);
    cl_buffer_create_type region = CL_BUFFER_CREATE_TYPE_REGION;
    REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, buffer, CL_MEM_WRITE_ONLY, region, SIZES(0, 4));
    REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, buffer, 0, region, SIZES(512, SIZE_MAX));
    REFUSED(CL_INVALID_BUFFER_SIZE, clCreateSubBuffer, buffer, 0, region, SIZES(0, 0));
    REFUSED(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, buffer, 0, region, SIZES(1, 4));
    REFUSED(CL_INVALID_MEM_OBJECT, clCreateSubBuffer, MAKE(clCreateSubBuffer, buffer, 0, region, SIZES(0, 8)), 0, region, SIZES(0, 4));

    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, h.context, 0, 0, 1, NULL);
    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, h.context, 0, 4, 0, NULL);
    REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, h.context, 0, UINT32_MAX, UINT32_MAX, NULL);
    REFUSED(CL_INVALID_VALUE, clCreatePipe, h.context, CL_MEM_READ_ONLY, 4, 1, NULL);
    EQUAL(clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
}

static void transfers(void) {
    int data[4];
    cl_mem buffer = zeroed_ints(h, 4), pipe = MAKE(clCreatePipe, h.context, 0, 4, 4, NULL);
    cl_mem hidden = MAKE(clCreateBuffer, h.context, CL_MEM_HOST_NO_ACCESS, 16, NULL);
    EQUAL(clEnqueueReadBuffer(h.queue, buffer, CL_TRUE, 4, 16, data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(h.queue, buffer, CL_TRUE, SIZE_MAX, 2, data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(h.queue, buffer, CL_TRUE, 2, SIZE_MAX, data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueWriteBuffer(h.queue, buffer, CL_TRUE, 0, 4, NULL, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(other.queue, buffer, CL_TRUE, 0, 4, data, NO_EVENTS), CL_INVALID_CONTEXT);
    EQUAL(clEnqueueReadBuffer(h.queue, pipe, CL_TRUE, 0, 4, data, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EQUAL(clEnqueueReadBuffer(h.queue, hidden, CL_TRUE, 0, 4, data, NO_EVENTS), CL_INVALID_OPERATION);
    EQUAL(clEnqueueCopyBuffer(h.queue, buffer, buffer, 0, 4, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EQUAL(clEnqueueFillBuffer(h.queue, buffer, data, 3, 0, 12, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueFillBuffer(h.queue, buffer, data, 4, 2, 4, NO_EVENTS), CL_INVALID_VALUE);
    REFUSED(CL_INVALID_VALUE, clEnqueueMapBuffer, h.queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4, NO_EVENTS);
    REFUSED(CL_INVALID_OPERATION, clEnqueueMapBuffer, h.queue, hidden, CL_TRUE, CL_MAP_WRITE, 0, 4, NO_EVENTS);
    EQUAL(clEnqueueUnmapMemObject(h.queue, buffer, data, NO_EVENTS), CL_INVALID_VALUE);

    size_t *zero = SIZES(0, 0, 0), half = SIZE_MAX / 2 + 1;
    EQUAL(clEnqueueReadBufferRect(h.queue, buffer, CL_TRUE, zero, zero, SIZES(4, 0, 1), 0, 0, 0, 0, data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBufferRect(h.queue, buffer, CL_TRUE, zero, zero, SIZES(4, 2, 1), 2, 0, 0, 0, data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBufferRect(h.queue, buffer, CL_TRUE, SIZES(0, 2, 0), zero, SIZES(4, 1, 1), half, 0, 0, 0, data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBufferRect(h.queue, buffer, CL_TRUE, zero, zero, SIZES(4, 3, 1), 0, 0, half, 0, data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueCopyBufferRect(h.queue, buffer, buffer, zero, SIZES(1, 0, 0), SIZES(2, 2, 1), 8, 0, 8, 0, NO_EVENTS), CL_MEM_COPY_OVERLAP);
}

static void events(void) {
    cl_event foreign = MAKE(clCreateUserEvent, other.context), user = MAKE(clCreateUserEvent, h.context), marker;
    EQUAL(clEnqueueMarkerWithWaitList(h.queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EQUAL(clEnqueueMarkerWithWaitList(h.queue, 0, &user, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EQUAL(clEnqueueMarkerWithWaitList(h.queue, 1, (cl_event[]){(cl_event)8}, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EQUAL(clEnqueueMarkerWithWaitList(h.queue, 1, &foreign, NULL), CL_INVALID_CONTEXT);
    EQUAL(clWaitForEvents(2, (cl_event[]){user, foreign}), CL_INVALID_CONTEXT);
    EQUAL(clSetUserEventStatus(user, CL_RUNNING), CL_INVALID_VALUE);
    OK(clSetUserEventStatus(user, CL_COMPLETE));
    EQUAL(clSetUserEventStatus(user, CL_COMPLETE), CL_INVALID_OPERATION);
    EQUAL(clSetEventCallback(user, CL_COMPLETE, NULL, NULL), CL_INVALID_VALUE);
    OK(clEnqueueMarker(h.queue, &marker));
    OK(clWaitForEvents(1, &marker));
    EQUAL(clSetUserEventStatus(marker, CL_COMPLETE), CL_INVALID_EVENT);
    EQUAL(clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, 0, NULL, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
}

static cl_int launch(cl_kernel kernel, cl_uint dimensions, size_t *offset, size_t *global, size_t *local) {
    return clEnqueueNDRangeKernel(h.queue, kernel, dimensions, offset, global, local, NO_EVENTS);
}

static void kernels(void) {
    REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource, h.context, 1, (const char *[]){NULL}, NULL);
    REFUSED(CL_INVALID_BINARY, clCreateProgramWithBinary, h.context, 1, &h.device, SIZES(4), (const unsigned char *[]){(void *)"junk"}, NULL);
    cl_program program = build(h, SOURCE(
        kernel void k(global int *out, int value, local int *scratch) { *out = value; }
        __attribute__((reqd_work_group_size(4, 1, 1))) kernel void fixed() {}), NULL);
    REFUSED(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "absent");
    REFUSED(CL_INVALID_VALUE, clCreateKernel, program, NULL);
    cl_kernel kernel = MAKE(clCreateKernel, program, "k"), fixed = MAKE(clCreateKernel, program, "fixed");
    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    cl_program header = new_program(other, "int f(void);");
    EQUAL(clCompileProgram(new_program(h, "int g(void);"), 0, NULL, NULL, 1, &header, (const char *[]){"f.h"}, NULL, NULL), CL_INVALID_CONTEXT);

    cl_mem out = zeroed_ints(h, 1), junk = (cl_mem)8;
    int value = 5;
    EQUAL(clSetKernelArg(kernel, 3, sizeof value, &value), CL_INVALID_ARG_INDEX);
    EQUAL(clSetKernelArg(kernel, 0, 1, &out), CL_INVALID_ARG_SIZE);
    EQUAL(clSetKernelArg(kernel, 0, sizeof junk, &junk), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 1, SIZE_MAX, &value), CL_INVALID_ARG_SIZE);
    EQUAL(clSetKernelArg(kernel, 1, sizeof value, NULL), CL_INVALID_ARG_VALUE);
    EQUAL(clSetKernelArg(kernel, 2, sizeof value, &value), CL_INVALID_ARG_VALUE);
    EQUAL(launch(kernel, 1, NULL, SIZES(1), NULL), CL_INVALID_KERNEL_ARGS);
    SET(kernel, 0, out);
    SET(kernel, 1, value);
    OK(clSetKernelArg(kernel, 2, SIZE_MAX, NULL));
    EQUAL(launch(kernel, 1, NULL, SIZES(1), NULL), CL_OUT_OF_RESOURCES);
    OK(clSetKernelArg(kernel, 2, 4, NULL));

    size_t max_size = INFO(size_t, clGetDeviceInfo, h.device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    EQUAL(launch(kernel, 0, NULL, SIZES(1), NULL), CL_INVALID_WORK_DIMENSION);
    EQUAL(launch(kernel, 4, NULL, SIZES(1, 1, 1, 1), NULL), CL_INVALID_WORK_DIMENSION);
    EQUAL(launch(kernel, 1, SIZES(SIZE_MAX), SIZES(2), NULL), CL_INVALID_GLOBAL_OFFSET);
    EQUAL(launch(kernel, 1, NULL, SIZES(5), SIZES(2)), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(launch(kernel, 1, NULL, SIZES(4), SIZES(0)), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(launch(kernel, 2, NULL, SIZES(max_size, 2), SIZES(max_size, 2)), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(launch(fixed, 1, NULL, SIZES(8), SIZES(2)), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(clEnqueueTask(other.queue, kernel, NO_EVENTS), CL_INVALID_CONTEXT);
    OK(launch(kernel, 1, NULL, SIZES(0), NULL));
    EQUAL(read_int(h, out, 0), 0);
    OK(launch(kernel, 1, NULL, SIZES(1), NULL));
    EQUAL(read_int(h, out, 0), value);
}

int main(void) {
    h = open_host();
    other = open_host();
    handles();
    contexts_and_queues();
    memory();
    transfers();
    events();
    kernels();
}
