// The part of the CUDA driver API that Brood calls. It is declared here, so that building needs no
// CUDA toolkit. Each name is that of a symbol, whose signature NVIDIA never changes.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int result;
typedef uint64_t device_pointer;
typedef uintptr_t handle; // of a context, stream, event, module or function

#define DRIVER_FUNCTIONS(F)                                                                           \
    F(cuInit, unsigned)                                                                               \
    F(cuDriverGetVersion, int *)                                                                      \
    F(cuGetErrorName, result, const char **)                                                          \
    F(cuGetErrorString, result, const char **)                                                        \
    F(cuDeviceGetCount, int *)                                                                        \
    F(cuDeviceGet, int *, int)                                                                        \
    F(cuDeviceGetName, char *, int, int)                                                              \
    F(cuDeviceGetUuid, uint8_t *, int)                                                                \
    F(cuDeviceTotalMem_v2, size_t *, int)                                                             \
    F(cuDeviceGetAttribute, int *, int, int)                                                          \
    F(cuCtxCreate_v2, handle *, unsigned, int)                                                        \
    F(cuCtxDestroy_v2, handle)                                                                        \
    F(cuCtxPushCurrent_v2, handle)                                                                    \
    F(cuCtxPopCurrent_v2, handle *)                                                                   \
    F(cuMemAlloc_v2, device_pointer *, size_t)                                                        \
    F(cuMemFree_v2, device_pointer)                                                                   \
    F(cuMemAllocHost_v2, void **, size_t)                                                             \
    F(cuMemFreeHost, void *)                                                                          \
    F(cuMemcpyHtoDAsync_v2, device_pointer, const void *, size_t, handle)                             \
    F(cuMemcpyDtoHAsync_v2, void *, device_pointer, size_t, handle)                                   \
    F(cuMemcpyDtoDAsync_v2, device_pointer, device_pointer, size_t, handle)                           \
    F(cuMemsetD8Async, device_pointer, unsigned char, size_t, handle)                                 \
    F(cuStreamCreate, handle *, unsigned)                                                             \
    F(cuStreamSynchronize, handle)                                                                    \
    F(cuModuleLoadDataEx, handle *, const void *, unsigned, int *, void **)                           \
    F(cuModuleUnload, handle)                                                                         \
    F(cuModuleGetFunction, handle *, handle, const char *)                                            \
    F(cuModuleGetGlobal_v2, device_pointer *, size_t *, handle, const char *)                         \
    F(cuFuncGetAttribute, int *, int, handle)                                                         \
    F(cuFuncSetAttribute, handle, int, int)                                                           \
    F(cuLaunchKernel, handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, handle, void **, void **)

// Brood can do without these, by waiting for whole streams and reading the host's clock.
#define EVENT_FUNCTIONS(F)                         \
    F(cuEventCreate, handle *, unsigned)           \
    F(cuEventRecord, handle, handle)               \
    F(cuStreamWaitEvent, handle, handle, unsigned) \
    F(cuEventSynchronize, handle)                  \
    F(cuEventQuery, handle)                        \
    F(cuEventElapsedTime, float *, handle, handle)

struct driver {
#define FIELD(name, ...) result (*name)(__VA_ARGS__);
    DRIVER_FUNCTIONS(FIELD)
    EVENT_FUNCTIONS(FIELD)
#undef FIELD
    int has_events;
};

// Returns NULL, and the reason, if the library cannot be opened or lacks a function.
const struct driver *brood_cuda_open(const char *path, char *reason, size_t reason_bytes);

result brood_cuda_start(const struct driver *driver, int *version, int *devices);
void brood_cuda_explain(const struct driver *driver, result code, const char **name, const char **text);
result brood_cuda_device(const struct driver *driver, int ordinal, int *device, char *name, int name_bytes, uint8_t *uuid, size_t *memory);
result brood_cuda_device_attribute(const struct driver *driver, int device, int attribute, int *value);

// Each call that takes a context makes it current, and then puts back what was. So it can run on
// any thread, the host's included, whatever use the host makes of CUDA.
struct context {
    const struct driver *driver;
    handle context;
};

result brood_cuda_create_context(const struct driver *driver, int device, handle *context);
result brood_cuda_destroy_context(struct context c);

result brood_cuda_allocate(struct context c, device_pointer *memory, size_t bytes);
result brood_cuda_free(struct context c, device_pointer memory);
result brood_cuda_allocate_pinned(struct context c, void **memory, size_t bytes);
result brood_cuda_free_pinned(struct context c, void *memory);

result brood_cuda_create_stream(struct context c, handle *stream);
result brood_cuda_wait(struct context c, handle stream);
// Unless they are told to wait, these two may use the host's memory after they return.
result brood_cuda_upload(struct context c, handle stream, device_pointer to, const void *from, size_t bytes, int wait);
result brood_cuda_download(struct context c, handle stream, void *to, device_pointer from, size_t bytes, int wait);
result brood_cuda_copy(struct context c, handle stream, device_pointer to, device_pointer from, size_t bytes);
result brood_cuda_set(struct context c, handle stream, device_pointer memory, unsigned char value, size_t bytes);

result brood_cuda_create_event(struct context c, handle *event, unsigned flags);
result brood_cuda_record(struct context c, handle stream, handle event);
result brood_cuda_await(struct context c, handle stream, handle event);
result brood_cuda_wait_for_event(struct context c, handle event);
result brood_cuda_query_event(struct context c, handle event);
result brood_cuda_elapsed(struct context c, float *milliseconds, handle start, handle end);

result brood_cuda_load(struct context c, handle *module, const char *ptx, char *log, size_t log_bytes);
result brood_cuda_unload(struct context c, handle module);
result brood_cuda_function(struct context c, handle module, const char *name, handle *function);
result brood_cuda_variable(struct context c, handle module, const char *name, device_pointer *address, size_t *bytes);
result brood_cuda_function_attribute(struct context c, handle function, int attribute, int *value);
result brood_cuda_set_function_attribute(struct context c, handle function, int attribute, int value);

struct shape {
    unsigned grid[3], block[3], shared_bytes;
};

// The first parameter is on its own. The others lie at offsets in a block.
result brood_cuda_launch(struct context c, handle stream, handle function, struct shape shape, void *first, char *block,
                         const uint64_t *offsets, size_t count);
