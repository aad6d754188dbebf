// A host may open and close the loader, even while a command is under way.
#include <dlfcn.h>

#include "host.h"

#define CALL(function) ((__typeof__(&function))dlsym(loader, #function))

static _Atomic int completed;

static void CL_CALLBACK count(cl_event event, cl_int status, void *unused) {
    CHECK(event && status == CL_COMPLETE && !unused);
    completed++;
}

static void fill_in_background(void *loader) {
    const size_t size = 32 << 20;
    cl_platform_id platform;
    cl_device_id device;
    cl_event event;
    OK(CALL(clGetPlatformIDs)(1, &platform, NULL));
    OK(CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    cl_context context = MAKE(CALL(clCreateContext), NULL, 1, &device, NULL, NULL);
    cl_command_queue queue = MAKE(CALL(clCreateCommandQueueWithProperties), context, device, NULL);
    cl_mem buffer = MAKE(CALL(clCreateBuffer), context, 0, size, NULL);
    OK(CALL(clEnqueueFillBuffer)(queue, buffer, "x", 1, 0, size, 0, NULL, &event));
    OK(CALL(clSetEventCallback)(event, CL_COMPLETE, count, NULL));
}

int main(void) {
    CHECK(!dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD));
    char path[4096];
    snprintf(path, sizeof path, "%s/brood.icd", getenv("OCL_ICD_VENDORS"));
    FILE *icd = fopen(path, "r");
    CHECK(icd && fscanf(icd, "%4095[^\n]", path) == 1);
    for (int round = 1; round <= 3; round++) {
        void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
        CHECK(loader);
        fill_in_background(loader);
        OK(dlclose(loader));
        void *brood = dlopen(path, RTLD_NOW); // some loaders close each platform too
        CHECK(brood && dlclose(brood) == 0);
        dlclose(brood);
        await(&completed, round);
    }
}
