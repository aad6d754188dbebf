// The calls that the shim answers without loading the core: all that an ICD loader makes while it
// lists and sorts platforms. A function named shim_clX here takes the dispatch slot of clX.
#ifndef BROOD_PLATFORM_H
#define BROOD_PLATFORM_H

#include "opencl.h"

extern struct _cl_platform_id *const brood_platform;
extern struct _cl_device_id *const brood_cpu;

cl_int shim_clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count);
cl_int shim_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void *value,
                              size_t *size);
cl_int shim_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                           cl_uint *count);
cl_int shim_clUnloadCompiler(void);
cl_int shim_clUnloadPlatformCompiler(cl_platform_id platform);
void *shim_clGetExtensionFunctionAddress(const char *name);
void *shim_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name);

#endif
