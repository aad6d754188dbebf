// Barriers and fences. Each orders all memory, whichever its flags name.
#include "overload.h"
#include "intrinsics.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

OVERLOAD void barrier(cl_mem_fence_flags flags) { __brood_barrier(); }
OVERLOAD void work_group_barrier(cl_mem_fence_flags flags) { __brood_barrier(); }

OVERLOAD void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (scope > memory_scope_work_group)
        __atomic_thread_fence(__ATOMIC_RELEASE);
    __brood_barrier();
    if (scope > memory_scope_work_group)
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

// Each work-item has done its share of an asynchronous copy by the time that the call returns.
OVERLOAD void wait_group_events(int count, event_t *events) { __brood_barrier(); }
OVERLOAD void wait_group_events(int count, private event_t *events) { __brood_barrier(); }

OVERLOAD void mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
OVERLOAD void read_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
OVERLOAD void write_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_RELEASE); }

OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    __atomic_thread_fence(order);
}
