#include "peers.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#define FUNCTIONS(F)                                                      \
    F(cuInit, unsigned)                                                   \
    F(cuGetErrorName, int, const char **)                                 \
    F(cuDeviceGet, int *, int)                                            \
    F(cuCtxCreate_v2, void **, unsigned, int)                             \
    F(cuCtxDestroy_v2, void *)                                            \
    F(cuCtxSetLimit, int, size_t)                                         \
    F(cuModuleLoadDataEx, void **, const void *, unsigned, int *, void **) \
    F(cuModuleGetFunction, void **, void *, const char *)                 \
    F(cuMemAlloc_v2, uint64_t *, size_t)                                  \
    F(cuMemFree_v2, uint64_t)                                             \
    F(cuMemcpyHtoDAsync_v2, uint64_t, const void *, size_t, void *)       \
    F(cuMemcpyDtoHAsync_v2, void *, uint64_t, size_t, void *)             \
    F(cuStreamSynchronize, void *)                                        \
    F(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **)

#define DECLARE(name, ...) static int (*name)(__VA_ARGS__);
FUNCTIONS(DECLARE)

// CUDA refuses children beyond this limit, so it must hold all that a workload has at once.
enum { LIMIT_PENDING_LAUNCH_COUNT = 4, PENDING_LAUNCHES = 70000 };

static void *context, *module, *function;
static uint64_t buffer;

static const char *explain(const char *call, int code) {
    static char words[200];
    const char *name = NULL;
    cuGetErrorName(code, &name);
    snprintf(words, sizeof words, "%s gives %d (%s)", call, code, name ? name : "unknown");
    return words;
}

#define TRY(name, ...)                         \
    do {                                       \
        int code = name(__VA_ARGS__);          \
        if (code) return explain(#name, code); \
    } while (0)

const char *cuda_open(const char *driver, const void *image) {
    void *library = dlopen(driver, RTLD_NOW);
    if (!library) return dlerror();
#define FIND(name, ...) \
    if (!(name = dlsym(library, #name))) return "the driver lacks " #name;
    FUNCTIONS(FIND)
    int device;
    TRY(cuInit, 0);
    TRY(cuDeviceGet, &device, 0);
    TRY(cuCtxCreate_v2, &context, 0, device);
    TRY(cuCtxSetLimit, LIMIT_PENDING_LAUNCH_COUNT, PENDING_LAUNCHES);
    TRY(cuModuleLoadDataEx, &module, image, 0, NULL, NULL);
    return NULL;
}

const char *cuda_prepare(const char *kernel, const void *contents, size_t bytes) {
    if (buffer) TRY(cuMemFree_v2, buffer);
    buffer = 0;
    TRY(cuModuleGetFunction, &function, module, kernel);
    TRY(cuMemAlloc_v2, &buffer, bytes);
    TRY(cuMemcpyHtoDAsync_v2, buffer, contents, bytes, NULL);
    TRY(cuStreamSynchronize, NULL);
    return NULL;
}

const char *cuda_run(unsigned blocks, unsigned threads, int number) {
    void *parameters[] = {&buffer, &number};
    TRY(cuLaunchKernel, function, blocks, 1, 1, threads, 1, 1, 0, NULL, parameters, NULL);
    TRY(cuStreamSynchronize, NULL);
    return NULL;
}

const char *cuda_read(void *into, size_t bytes) {
    TRY(cuMemcpyDtoHAsync_v2, into, buffer, bytes, NULL);
    TRY(cuStreamSynchronize, NULL);
    return NULL;
}

void cuda_close(void) {
    if (context) cuCtxDestroy_v2(context);
    context = NULL;
    buffer = 0;
}
