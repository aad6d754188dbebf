#include "platforms.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

enum { CL_PLATFORM_NAME = 0x0902 };

int brood_list_platforms(const char *library, char (*names)[BROOD_NAME_BYTES]) {
    void *loader = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    int32_t (*get_ids)(uint32_t, void **, uint32_t *) = loader ? dlsym(loader, "clGetPlatformIDs") : NULL;
    int32_t (*get_info)(void *, uint32_t, size_t, void *, size_t *) = get_ids ? dlsym(loader, "clGetPlatformInfo") : NULL;
    if (!get_info) {
        snprintf(names[0], BROOD_NAME_BYTES, "%s", dlerror());
        return -1;
    }
    void *platforms[BROOD_MAX_PLATFORMS];
    uint32_t count = 0;
    if (get_ids(BROOD_MAX_PLATFORMS, platforms, &count) != 0) return 0; // how loaders say that there are none
    if (count > BROOD_MAX_PLATFORMS) count = BROOD_MAX_PLATFORMS;
    for (uint32_t i = 0; i < count; i++) get_info(platforms[i], CL_PLATFORM_NAME, BROOD_NAME_BYTES - 1, names[i], NULL);
    return (int)count;
}
