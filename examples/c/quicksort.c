// Quicksort with child kernels, from C:
//
//     cc -o quicksort examples/c/quicksort.c -lOpenCL && ./quicksort examples/quicksort.cl

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 100000, MAX_PLATFORMS = 16 };

static void check(cl_int status, const char *step) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "%s failed with OpenCL's error %d\n", step, status);
    exit(EXIT_FAILURE);
}

static cl_device_id find_device(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strcmp(name, "Brood") != 0) continue;
        cl_device_id device;
        check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "finding a device");
        return device;
    }
    fputs("The loader does not list Brood; 'brood doctor' says what to do.\n", stderr);
    exit(EXIT_FAILURE);
}

static char *read_text(const char *path) {
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t room = 0;
    if (!file || getdelim(&text, &room, '\0', file) < 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return text;
}

static cl_program build(cl_context context, cl_device_id device, const char *path) {
    cl_int status;
    char *source = read_text(path);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, &status);
    free(source);
    check(status, "making the program");
    // Without this option the language is OpenCL C 1.2, which has no blocks.
    status = clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stderr);
    check(status, "building");
    return program;
}

static void quicksort(const char *path, cl_int *keys, cl_uint count) {
    cl_int status;
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making the context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "making the host's queue");

    // This is the queue that get_default_queue gives to kernels.
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue children = clCreateCommandQueueWithProperties(context, device, on_device, &status);
    check(status, "making the device queue");

    cl_program program = build(context, device, path);
    cl_kernel kernel = clCreateKernel(program, "quicksort", &status);
    check(status, "making the kernel");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof *keys, keys, &status);
    check(status, "making the buffer");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "passing the keys");
    check(clSetKernelArg(kernel, 1, sizeof count, &count), "passing the count");

    // A launch is complete only when all its descendants are, so the read sees sorted keys.
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL), "launching");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *keys, keys, 0, NULL, NULL), "reading");

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(children);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("give the path of quicksort.cl\n", stderr);
        return EXIT_FAILURE;
    }
    static cl_int keys[COUNT];
    for (int i = 0; i < COUNT; i++) keys[i] = rand();
    quicksort(argv[1], keys, COUNT);
    bool sorted = true;
    for (int i = 1; i < COUNT; i++) sorted &= keys[i - 1] <= keys[i];
    printf("%d keys, sorted: %s\n", COUNT, sorted ? "true" : "false");
    return sorted ? EXIT_SUCCESS : EXIT_FAILURE;
}
