// This opens an implementation as an ICD loader would, since a bare machine may have no loader.
#include "peers.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdio.h>

enum { MAX_BUFFERS = 8 };

static const cl_icd_dispatch *cl;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffers[MAX_BUFFERS];
static unsigned buffer_count;

static const char *explain(const char *call, cl_int code) {
    static char words[200];
    snprintf(words, sizeof words, "%s gives %d", call, code);
    return words;
}

#define TRY(name, ...)                         \
    do {                                       \
        cl_int code = cl->name(__VA_ARGS__);   \
        if (code) return explain(#name, code); \
    } while (0)

#define MAKE(object, name, ...)                \
    do {                                       \
        cl_int code;                           \
        object = cl->name(__VA_ARGS__, &code); \
        if (code) return explain(#name, code); \
    } while (0)

const char *opencl_open(const char *path, char *device_name, size_t name_bytes) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) return dlerror();
    void *(*find)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platform;
    cl_uint count = 0;
    if (!list || list(1, &platform, &count) != CL_SUCCESS || count == 0) return "the library has no platform";
    cl = *(const cl_icd_dispatch **)platform;
    TRY(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    TRY(clGetDeviceInfo, device, CL_DEVICE_NAME, name_bytes, device_name, NULL);
    MAKE(context, clCreateContext, NULL, 1, &device, NULL, NULL);
    MAKE(queue, clCreateCommandQueue, context, device, 0);
    return NULL;
}

const char *opencl_build(const char *source) {
    MAKE(program, clCreateProgramWithSource, context, 1, &source, NULL);
    TRY(clBuildProgram, program, 1, &device, "", NULL, NULL);
    return NULL;
}

static void discard(void) {
    if (kernel) cl->clReleaseKernel(kernel);
    kernel = NULL;
    while (buffer_count > 0) cl->clReleaseMemObject(buffers[--buffer_count]);
}

const char *opencl_prepare(const char *name, unsigned count, int number) {
    discard();
    if (count > MAX_BUFFERS) return "the workload has too many buffers";
    MAKE(kernel, clCreateKernel, program, name);
    TRY(clSetKernelArg, kernel, count, sizeof number, &number);
    return NULL;
}

const char *opencl_add_buffer(void *contents, size_t bytes) {
    unsigned index = buffer_count;
    MAKE(buffers[index], clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, contents);
    buffer_count++;
    TRY(clSetKernelArg, kernel, index, sizeof(cl_mem), &buffers[index]);
    return NULL;
}

const char *opencl_run(unsigned dimensions, const size_t *global, const size_t *local) {
    TRY(clEnqueueNDRangeKernel, queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL);
    TRY(clFinish, queue);
    return NULL;
}

const char *opencl_read(void *into, size_t bytes) {
    TRY(clEnqueueReadBuffer, queue, buffers[0], CL_TRUE, 0, bytes, into, 0, NULL, NULL);
    return NULL;
}

void opencl_close(void) {
    discard();
    if (program) cl->clReleaseProgram(program);
    if (queue) cl->clReleaseCommandQueue(queue);
    if (context) cl->clReleaseContext(context);
    program = NULL;
    queue = NULL;
    context = NULL;
}
