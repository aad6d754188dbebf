// Listing platforms and devices starts nothing, and every dispatch slot is filled.
#include "host.h"
#include "process.h"

int main(void) {
    cl_platform_id platform;
    cl_uint count;
    char small[2];
    OK(clGetPlatformIDs(1, &platform, NULL));
    CONTAINS(TEXT(clGetPlatformInfo, platform, CL_PLATFORM_VERSION), "OpenCL 3.1 ");
    CONTAINS(TEXT(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS), "cl_khr_icd");
    EQUAL(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof small, small, NULL), CL_INVALID_VALUE);
    EQUAL(clGetPlatformInfo(platform, CL_DEVICE_NAME, 0, NULL, NULL), CL_INVALID_VALUE);
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    EQUAL(count, 1);
    EQUAL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
    EQUAL(clGetDeviceIDs(platform, 0, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
    EQUAL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, NULL, NULL), CL_INVALID_VALUE);
    CHECK(!clGetExtensionFunctionAddressForPlatform(platform, "clUnheardOf"));
    CHECK(mappings_of("libbrood.so") && !mappings_of("libbrood-core.so"));

    void **slots = *(void ***)platform;
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *slots; i++)
        if (!slots[i]) FAIL("dispatch slot %zu is null", i);

    struct host h = open_host();
    EQUAL(result_of(h, build(h, "kernel void k(global int *out) { *out = 7; }", NULL)), 7);
    CHECK(mappings_of("libbrood-core.so") && !mappings_of("libLLVM") && !mappings_of("libstdc++"));
}
