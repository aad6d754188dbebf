// NVIDIA's driver is started only for a host that lists GPUs, and a forked child lists only those that it can use.
#include "host.h"
#include "process.h"

static cl_platform_id platform;
static cl_device_id inherited_gpu;

// The stand-in is loaded only in order to be started.
static bool is_driver_started(void) { return mappings_of("libcuda") > 0; }

static cl_uint count_devices(cl_device_type type) {
    cl_uint count;
    clGetDeviceIDs(platform, type, 0, NULL, &count);
    return count;
}

static void compute_on(cl_device_type type) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    struct host h = {.context = MAKE(clCreateContextFromType, properties, type, NULL, NULL)};
    h.device = INFO(cl_device_id, clGetContextInfo, h.context, CL_CONTEXT_DEVICES);
    h.queue = MAKE(clCreateCommandQueueWithProperties, h.context, h.device, NULL);
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 7; }", NULL)), 7);
}

static void with_gpus_hidden(void) {
    setenv("BROOD_DEVICES", "cpu", 1);
    OK(clGetPlatformIDs(1, &platform, NULL));
    compute_on(CL_DEVICE_TYPE_ALL);
    CHECK(!is_driver_started());
}

static void after_the_start(void) {
    EQUAL(count_devices(CL_DEVICE_TYPE_GPU), 0);
    compute_on(CL_DEVICE_TYPE_ALL);
    CHECK(freopen("/dev/null", "w", stderr)); // where the reason goes
    REFUSED(CL_INVALID_DEVICE, clCreateContext, NULL, 1, &inherited_gpu, NULL, NULL);
}

static void before_the_start(void) {
    EQUAL(count_devices(CL_DEVICE_TYPE_GPU), 1);
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &inherited_gpu, NULL));
    EQUAL(in_child(after_the_start), 0);
    compute_on(CL_DEVICE_TYPE_GPU);
}

int main(void) {
    setenv("BROOD_CUDA_DRIVER", STANDIN, 1);
    EQUAL(in_child(with_gpus_hidden), 0);
    OK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(!is_driver_started());
    compute_on(CL_DEVICE_TYPE_CPU);
    CHECK(!is_driver_started());
    EQUAL(in_child(before_the_start), 0);
}
