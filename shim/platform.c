#include "platform.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "attachment.h"
#include "dispatch.h"
#include "gpus.h"
#include "listing.h"

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_platform_id *const brood_platform = &(struct _cl_platform_id){&dispatch_table.calls};

// The spec lets a platform decide what NULL means. Here it means Brood.
static bool is_brood(cl_platform_id platform) { return platform == brood_platform || platform == NULL; }

cl_int shim_clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    if (platforms ? capacity == 0 : count == NULL) return CL_INVALID_VALUE;
    if (platforms) platforms[0] = brood_platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

struct answer {
    const void *bytes;
    size_t size;
};

static struct answer text(const char *string) { return (struct answer){string, strlen(string) + 1}; }

static struct answer describe_platform(cl_platform_info name) {
    static const cl_version version = BROOD_NUMERIC_VERSION;
    static const cl_ulong timer_nanoseconds = 1;
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return text(BROOD_PLATFORM_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return (struct answer){&version, sizeof version};
    case CL_PLATFORM_NAME:
        return text("Brood");
    case CL_PLATFORM_VENDOR:
        return text("The Brood project");
    case CL_PLATFORM_EXTENSIONS:
        return text(platform_extension_names);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return (struct answer){platform_extensions, platform_extension_count * sizeof *platform_extensions};
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return (struct answer){&timer_nanoseconds, sizeof timer_nanoseconds};
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return text("BROOD");
    default:
        return (struct answer){NULL, 0};
    }
}

cl_int shim_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void *value,
                              size_t *size) {
    if (!is_brood(platform)) return CL_INVALID_PLATFORM;
    struct answer answer = describe_platform(name);
    if (!answer.bytes || (value && capacity < answer.size)) return CL_INVALID_VALUE;
    if (value) memcpy(value, answer.bytes, answer.size);
    if (size) *size = answer.size;
    return CL_SUCCESS;
}

// The loader ocl-icd counts each platform's devices in order to sort them, in every process that has several.
// Nothing but the caller tells that from a host's call, which returns to the host or to a function that the loader exports.
static bool is_loaders_own(const void *return_address) {
    Dl_info caller;
    if (!dladdr(return_address, &caller) || caller.dli_sname) return false;
    return strncmp(basename(caller.dli_fname), "libOpenCL", strlen("libOpenCL")) == 0;
}

cl_int shim_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                           cl_uint *count) {
    const cl_device_type known =
        CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (!is_brood(platform)) return CL_INVALID_PLATFORM;
    if (type != CL_DEVICE_TYPE_ALL && (type == 0 || (type & ~known))) return CL_INVALID_DEVICE_TYPE;
    if (devices ? capacity == 0 : count == NULL) return CL_INVALID_VALUE;
    cl_device_id listed[1 + BROOD_MAX_GPUS];
    bool is_for_sorting = !devices && is_loaders_own(__builtin_return_address(0));
    cl_uint found = list_devices(type, is_for_sorting ? estimate_gpus : count_gpus, listed);
    if (count) *count = found;
    for (cl_uint i = 0; devices && i < found && i < capacity; i++) devices[i] = listed[i];
    return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_context shim_clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                        context_callback notify, void *user_data, cl_int *status) {
    cl_device_id devices[1 + BROOD_MAX_GPUS];
    cl_uint count;
    cl_int found = shim_clGetDeviceIDs(brood_platform, type, 1 + BROOD_MAX_GPUS, devices, &count);
    if (found == CL_SUCCESS) return dispatch_table.calls.clCreateContext(properties, count, devices, notify, user_data, status);
    if (status) *status = found;
    return NULL;
}

// Unloading is a hint, and the compiler takes none of the host's memory.
cl_int shim_clUnloadCompiler(void) { return CL_SUCCESS; }

cl_int shim_clUnloadPlatformCompiler(cl_platform_id platform) {
    return platform == brood_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

void *shim_clGetExtensionFunctionAddress(const char *name) {
    if (!name) return NULL;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return (void *)shim_clGetPlatformIDs;
    if (strcmp(name, "clGetPlatformInfo") == 0) return (void *)shim_clGetPlatformInfo;
    if (strcmp(name, "clGetKernelSubGroupInfoKHR") == 0) return (void *)dispatch_table.calls.clGetKernelSubGroupInfoKHR;
    const struct named_call *call = named_calls;
    while (call->name && strcmp(call->name, name) != 0) call++;
    return call->address;
}

void *shim_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return is_brood(platform) ? shim_clGetExtensionFunctionAddress(name) : NULL;
}

// The symbols that cl_khr_icd asks for, and the only ones that the library exports.
#define EXPORT(name, function) __typeof__(function) name __attribute__((alias(#function)))
EXPORT(clIcdGetPlatformIDsKHR, shim_clGetPlatformIDs);
EXPORT(clGetPlatformInfo, shim_clGetPlatformInfo);
EXPORT(clGetExtensionFunctionAddress, shim_clGetExtensionFunctionAddress);
