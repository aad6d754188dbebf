// What a generic pointer points to. Clang turns to_global and its kin into calls of the first three.
#include "overload.h"
#include "intrinsics.h"

global void *__to_global(void *pointer)
{
    return __brood_is_local(pointer) | __brood_is_private(pointer) ? NULL : (global void *)pointer;
}

local void *__to_local(void *pointer) { return __brood_is_local(pointer) ? (local void *)pointer : NULL; }

private void *__to_private(void *pointer) { return __brood_is_private(pointer) ? (private void *)pointer : NULL; }

static cl_mem_fence_flags fence_of(const void *pointer)
{
    return __brood_is_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

OVERLOAD cl_mem_fence_flags get_fence(void *pointer) { return fence_of(pointer); }
OVERLOAD cl_mem_fence_flags get_fence(const void *pointer) { return fence_of(pointer); }
