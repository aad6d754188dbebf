// One setting makes the CPU answer as a GPU, and another hides devices.
#include "host.h"

static cl_uint count_devices(cl_device_type type) {
    cl_platform_id platform;
    cl_uint count = 99;
    OK(clGetPlatformIDs(1, &platform, NULL));
    cl_int status = clGetDeviceIDs(platform, type, 0, NULL, &count);
    EQUAL(status, count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
    return count;
}

static void cpu_as_gpu(void) {
    setenv("BROOD_CPU_AS_GPU", "1", 1);
    setenv("BROOD_DEVICES", "cpu", 1);
    EQUAL(count_devices(CL_DEVICE_TYPE_CPU), 0);
    EQUAL(count_devices(CL_DEVICE_TYPE_GPU), 1);
    struct host h = {.context = MAKE(clCreateContextFromType, NULL, CL_DEVICE_TYPE_GPU, NULL, NULL)};
    h.device = INFO(cl_device_id, clGetContextInfo, h.context, CL_CONTEXT_DEVICES);
    h.queue = MAKE(clCreateCommandQueueWithProperties, h.context, h.device, NULL);
    EQUAL(INFO(cl_device_type, clGetDeviceInfo, h.device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 7; }", NULL)), 7);
}

static void cpu_hidden(void) {
    setenv("BROOD_DEVICES", "gpu", 1);
    setenv("BROOD_CUDA_DRIVER", "none", 1);
    EQUAL(count_devices(CL_DEVICE_TYPE_ALL), 0);
    EQUAL(count_devices(CL_DEVICE_TYPE_DEFAULT), 0);
}

int main(void) {
    EQUAL(in_child(cpu_as_gpu), 0);
    EQUAL(in_child(cpu_hidden), 0);
}
