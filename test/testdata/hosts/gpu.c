// A GPU through the C API, with the stand-in for NVIDIA's driver: listing, limits, and a fault.
#include "host.h"

static char notice[1024];

static void CL_CALLBACK note(const char *text, const void *data, size_t size, void *user) {
    (void)data, (void)size, (void)user;
    snprintf(notice, sizeof notice, "%s", text);
}

static const char *source = "kernel void store(global int *out, long at) { out[at] = 7; }";

static bool is_available(cl_device_id device) {
    cl_bool available;
    OK(clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL));
    return available;
}

// Returns the status of a launch that stores at an index, and checks what it stored.
static cl_int store(cl_context context, cl_device_id device, cl_kernel kernel, cl_long at) {
    cl_int status, value = 0;
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, &status);
    OK(status);
    cl_event event;
    OK(clSetKernelArg(kernel, 0, sizeof out, &out));
    OK(clSetKernelArg(kernel, 1, sizeof at, &at));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, &event));
    if ((status = clWaitForEvents(1, &event)) == CL_SUCCESS) {
        OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
        EQUAL(value, 7);
    }
    OK(clReleaseMemObject(out));
    return status;
}

static void make_most_device_queues(cl_context context, cl_device_id device) {
    cl_uint most;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof most, &most, NULL));
    for (cl_uint i = 0; i <= most + 1; i++) {
        cl_queue_properties flags = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | (i == 0 ? CL_QUEUE_ON_DEVICE_DEFAULT : 0);
        cl_int status;
        clCreateCommandQueueWithProperties(context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, flags, 0}, &status);
        EQUAL(status, i <= most ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    }
}

int main(void) {
    setenv("BROOD_CUDA_DRIVER", STANDIN, 1);
    cl_platform_id platform;
    cl_device_id devices[2], gpu, preferred;
    cl_uint count;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &gpu, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &preferred, NULL));
    CHECK(count == 2 && preferred == devices[0] && gpu == devices[1]);

    cl_int status;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context both = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, note, NULL, &status);
    OK(status);
    cl_program program = clCreateProgramWithSource(both, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "store", NULL);
    OK(store(both, gpu, kernel, 0));
    OK(store(both, preferred, kernel, 0));

    make_most_device_queues(both, gpu);

    size_t deep[3] = {1, 1, 128};
    cl_command_queue queue = clCreateCommandQueueWithProperties(both, gpu, NULL, NULL);
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, deep, deep, 0, NULL, NULL), CL_INVALID_WORK_ITEM_SIZE);
    CONTAINS(notice, "64");

    CHECK(is_available(gpu));
    EQUAL(store(both, gpu, kernel, (cl_long)1 << 40), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK(!is_available(gpu) && is_available(preferred));
    CHECK(!clCreateContext(NULL, 1, &gpu, NULL, NULL, &status));
    EQUAL(status, CL_DEVICE_NOT_AVAILABLE);
    struct host h = open_host();
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 7; }", NULL)), 7);
}
