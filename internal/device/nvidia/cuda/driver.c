#include "driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUCCESS = 0, STREAM_NON_BLOCKING = 1, JIT_ERROR_LOG_BUFFER = 5, JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6 };

// The library is never closed: it may have started threads.
const struct driver *brood_cuda_open(const char *path, char *reason, size_t reason_bytes) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    struct driver found = {0}, *driver = NULL;
    int whole = library != NULL;
#define FIND(name, ...) whole = whole && (found.name = dlsym(library, #name));
    DRIVER_FUNCTIONS(FIND)
#define FIND_FOR_EVENTS(name, ...) found.has_events = found.has_events && (found.name = dlsym(library, #name));
    found.has_events = whole;
    EVENT_FUNCTIONS(FIND_FOR_EVENTS)
    if (whole && (driver = malloc(sizeof *driver)))
        *driver = found;
    else
        snprintf(reason, reason_bytes, "%s", whole ? "out of memory" : dlerror());
    return driver;
}

result brood_cuda_start(const struct driver *driver, int *version, int *devices) {
    result code = driver->cuInit(0);
    if (code == SUCCESS)
        code = driver->cuDriverGetVersion(version);
    return code ? code : driver->cuDeviceGetCount(devices);
}

void brood_cuda_explain(const struct driver *driver, result code, const char **name, const char **text) {
    driver->cuGetErrorName(code, name); // each leaves NULL for a code that it does not know
    driver->cuGetErrorString(code, text);
}

result brood_cuda_device(const struct driver *driver, int ordinal, int *device, char *name, int name_bytes, uint8_t *uuid, size_t *memory) {
    result code = driver->cuDeviceGet(device, ordinal);
    if (code == SUCCESS)
        code = driver->cuDeviceGetName(name, name_bytes, *device);
    if (code == SUCCESS)
        code = driver->cuDeviceGetUuid(uuid, *device);
    return code ? code : driver->cuDeviceTotalMem_v2(memory, *device);
}

result brood_cuda_device_attribute(const struct driver *driver, int device, int attribute, int *value) {
    return driver->cuDeviceGetAttribute(value, attribute, device);
}

static result leave(const struct driver *driver, result code) {
    handle left;
    result popped = driver->cuCtxPopCurrent_v2(&left);
    return code ? code : popped;
}

result brood_cuda_create_context(const struct driver *driver, int device, handle *context) {
    result code = driver->cuCtxCreate_v2(context, 0, device); // which also pushes it
    return code ? code : leave(driver, SUCCESS);
}

result brood_cuda_destroy_context(struct context c) { return c.driver->cuCtxDestroy_v2(c.context); }

#define IN_CONTEXT(call)                                            \
    result entered = c.driver->cuCtxPushCurrent_v2(c.context);      \
    return entered ? entered : leave(c.driver, c.driver->call)

result brood_cuda_allocate(struct context c, device_pointer *memory, size_t bytes) { IN_CONTEXT(cuMemAlloc_v2(memory, bytes)); }

result brood_cuda_free(struct context c, device_pointer memory) { IN_CONTEXT(cuMemFree_v2(memory)); }

result brood_cuda_allocate_pinned(struct context c, void **memory, size_t bytes) { IN_CONTEXT(cuMemAllocHost_v2(memory, bytes)); }

result brood_cuda_free_pinned(struct context c, void *memory) { IN_CONTEXT(cuMemFreeHost(memory)); }

result brood_cuda_create_stream(struct context c, handle *stream) { IN_CONTEXT(cuStreamCreate(stream, STREAM_NON_BLOCKING)); }

result brood_cuda_wait(struct context c, handle stream) { IN_CONTEXT(cuStreamSynchronize(stream)); }

static result begin_upload(struct context c, handle stream, device_pointer to, const void *from, size_t bytes) {
    IN_CONTEXT(cuMemcpyHtoDAsync_v2(to, from, bytes, stream));
}

result brood_cuda_upload(struct context c, handle stream, device_pointer to, const void *from, size_t bytes, int wait) {
    result code = begin_upload(c, stream, to, from, bytes);
    return code || !wait ? code : brood_cuda_wait(c, stream);
}

static result begin_download(struct context c, handle stream, void *to, device_pointer from, size_t bytes) {
    IN_CONTEXT(cuMemcpyDtoHAsync_v2(to, from, bytes, stream));
}

result brood_cuda_download(struct context c, handle stream, void *to, device_pointer from, size_t bytes, int wait) {
    result code = begin_download(c, stream, to, from, bytes);
    return code || !wait ? code : brood_cuda_wait(c, stream);
}

result brood_cuda_copy(struct context c, handle stream, device_pointer to, device_pointer from, size_t bytes) {
    IN_CONTEXT(cuMemcpyDtoDAsync_v2(to, from, bytes, stream));
}

result brood_cuda_set(struct context c, handle stream, device_pointer memory, unsigned char value, size_t bytes) {
    IN_CONTEXT(cuMemsetD8Async(memory, value, bytes, stream));
}

result brood_cuda_create_event(struct context c, handle *event, unsigned flags) { IN_CONTEXT(cuEventCreate(event, flags)); }

result brood_cuda_record(struct context c, handle stream, handle event) { IN_CONTEXT(cuEventRecord(event, stream)); }

result brood_cuda_await(struct context c, handle stream, handle event) { IN_CONTEXT(cuStreamWaitEvent(stream, event, 0)); }

result brood_cuda_wait_for_event(struct context c, handle event) { IN_CONTEXT(cuEventSynchronize(event)); }

result brood_cuda_query_event(struct context c, handle event) { IN_CONTEXT(cuEventQuery(event)); }

result brood_cuda_elapsed(struct context c, float *milliseconds, handle start, handle end) {
    IN_CONTEXT(cuEventElapsedTime(milliseconds, start, end));
}

result brood_cuda_load(struct context c, handle *module, const char *ptx, char *log, size_t log_bytes) {
    int options[] = {JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)log_bytes};
    IN_CONTEXT(cuModuleLoadDataEx(module, ptx, 2, options, values));
}

result brood_cuda_unload(struct context c, handle module) { IN_CONTEXT(cuModuleUnload(module)); }

result brood_cuda_function(struct context c, handle module, const char *name, handle *function) {
    IN_CONTEXT(cuModuleGetFunction(function, module, name));
}

result brood_cuda_variable(struct context c, handle module, const char *name, device_pointer *address, size_t *bytes) {
    IN_CONTEXT(cuModuleGetGlobal_v2(address, bytes, module, name));
}

result brood_cuda_function_attribute(struct context c, handle function, int attribute, int *value) {
    IN_CONTEXT(cuFuncGetAttribute(value, attribute, function));
}

result brood_cuda_set_function_attribute(struct context c, handle function, int attribute, int value) {
    IN_CONTEXT(cuFuncSetAttribute(function, attribute, value));
}

result brood_cuda_launch(struct context c, handle stream, handle function, struct shape shape, void *first, char *block,
                         const uint64_t *offsets, size_t count) {
    void *parameters[1 + count];
    parameters[0] = first;
    for (size_t i = 0; i < count; i++)
        parameters[1 + i] = block + offsets[i];
    IN_CONTEXT(cuLaunchKernel(function, shape.grid[0], shape.grid[1], shape.grid[2], shape.block[0], shape.block[1],
                              shape.block[2], shape.shared_bytes, stream, parameters, NULL));
}
