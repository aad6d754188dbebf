// The NVIDIA device through the C API, on the stand-in for its driver.
#include "host.h"

static const char *source = SOURCE(
    kernel void k(global int *out) {
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(7), ^{ atomic_inc(out); });
    }
    kernel void with_local(global int *out, local int *words) { *out = words[get_local_id(0)]; }
    kernel void faulty(global int *out) { out[1L << 38] = 1; });

static _Atomic int fault_noticed;

static void CL_CALLBACK notify(const char *text, const void *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    if (strstr(text, "CUDA_ERROR_ILLEGAL_ADDRESS")) fault_noticed = 1;
}

static struct host open_gpu(void) {
    struct host h;
    cl_uint count;
    OK(clGetPlatformIDs(1, &h.platform, NULL));
    OK(clGetDeviceIDs(h.platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    EQUAL(count, 2);
    OK(clGetDeviceIDs(h.platform, CL_DEVICE_TYPE_GPU, 1, &h.device, NULL));
    CONTAINS(TEXT(clGetDeviceInfo, h.device, CL_DEVICE_NAME), "Stand-in");
    h.context = MAKE(clCreateContext, NULL, 1, &h.device, notify, NULL);
    h.queue = MAKE(clCreateCommandQueueWithProperties, h.context, h.device, NULL);
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    MAKE(clCreateCommandQueueWithProperties, h.context, h.device, on_device);
    return h;
}

static void asks_too_much(struct host h, cl_program program, cl_mem out) {
    cl_kernel kernel = MAKE(clCreateKernel, program, "with_local");
    SET(kernel, 0, out);
    OK(clSetKernelArg(kernel, 1, 4, NULL));
    EQUAL(clEnqueueNDRangeKernel(h.queue, kernel, 2, NULL, SIZES(64, 32), SIZES(64, 32), NO_EVENTS), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(clEnqueueNDRangeKernel(h.queue, kernel, 3, NULL, SIZES(1, 1, 65), SIZES(1, 1, 65), NO_EVENTS), CL_INVALID_WORK_ITEM_SIZE);
    OK(clSetKernelArg(kernel, 1, 1 << 20, NULL));
    EQUAL(clEnqueueTask(h.queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
}

static void faults(struct host h, cl_program program, cl_mem out) {
    cl_kernel kernel = MAKE(clCreateKernel, program, "faulty");
    cl_event event;
    SET(kernel, 0, out);
    EQUAL(INFO(cl_bool, clGetDeviceInfo, h.device, CL_DEVICE_AVAILABLE), CL_TRUE);
    OK(clEnqueueTask(h.queue, kernel, 0, NULL, &event));
    EQUAL(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(status_of(event), CL_OUT_OF_RESOURCES);
    await(&fault_noticed, 1);
    EQUAL(INFO(cl_bool, clGetDeviceInfo, h.device, CL_DEVICE_AVAILABLE), CL_FALSE);
    REFUSED(CL_DEVICE_NOT_AVAILABLE, clCreateContext, NULL, 1, &h.device, NULL, NULL);
}

static void without_a_gpu(void) {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    struct host h = open_host();
    EQUAL(clGetDeviceIDs(h.platform, CL_DEVICE_TYPE_GPU, 1, &h.device, NULL), CL_DEVICE_NOT_FOUND);
}

int main(void) {
    setenv("BROOD_CUDA_DRIVER", "../../build/standin/libcuda.so.1", 1);
    EQUAL(in_child(without_a_gpu), 0);

    struct host h = open_gpu();
    cl_program program = build(h, source, "-cl-std=CL2.0");
    cl_mem out = zeroed_ints(h, 1);
    EQUAL(result_of(h, program), 7);
    asks_too_much(h, program, out);
    faults(h, program, out);

    h = open_host();
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 7; }", NULL)), 7);
}
