// The calls that the shim answers itself. Those that an ICD loader makes while it lists and sorts
// platforms do not load the core. A function named shim_clX here takes the dispatch slot of clX.
#ifndef BROOD_PLATFORM_H
#define BROOD_PLATFORM_H

#include "callback.h"
#include "opencl.h"

extern struct _cl_platform_id *const brood_platform;

cl_int shim_clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count);
cl_int shim_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void *value,
                              size_t *size);
cl_int shim_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                           cl_uint *count);
cl_context shim_clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                        context_callback notify, void *user_data, cl_int *status);
cl_int shim_clUnloadCompiler(void);
cl_int shim_clUnloadPlatformCompiler(cl_platform_id platform);
void *shim_clGetExtensionFunctionAddress(const char *name);
void *shim_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name);

#endif
