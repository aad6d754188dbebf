// ICD loaders count each platform's GPUs in every process, so this repeats in C the choice that
// Find makes in internal/device/nvidia. Without a driver it costs one failed dlopen.
#include "gpus.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "attachment.h"

enum { OLDEST_DRIVER = 10000, OLDEST_CAPABILITY = 7, CAPABILITY_MAJOR_ATTRIBUTE = 75 };

static unsigned gpus;

static void *open_driver(void) {
    const char *name = getenv("BROOD_CUDA_DRIVER");
    if (name && strcmp(name, "none") == 0) return NULL;
    void *driver = dlopen(name && *name ? name : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!driver) dlerror(); // so that the host does not find a message that is not its own
    return driver;
}

static void ask_driver(void) {
    void *driver = open_driver();
    if (!driver) return;
    int (*start)(unsigned) = dlsym(driver, "cuInit");
    int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
    int (*get_count)(int *) = dlsym(driver, "cuDeviceGetCount");
    int (*get_device)(int *, int) = dlsym(driver, "cuDeviceGet");
    int (*get_attribute)(int *, int, int) = dlsym(driver, "cuDeviceGetAttribute");
    int version, count, device, capability;
    if (!start || !get_version || !get_count || !get_device || !get_attribute) return;
    if (start(0) != 0 || get_version(&version) != 0 || version < OLDEST_DRIVER || get_count(&count) != 0) return;
    for (int ordinal = 0; ordinal < count && gpus < BROOD_MAX_GPUS; ordinal++)
        if (get_device(&device, ordinal) == 0 && get_attribute(&capability, CAPABILITY_MAJOR_ATTRIBUTE, device) == 0)
            gpus += capability >= OLDEST_CAPABILITY;
}

unsigned count_gpus(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_driver);
    return gpus;
}
