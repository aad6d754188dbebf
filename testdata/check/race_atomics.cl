#include "case.h"

// Item 0 passes values to item 32, in the other group.
#define FLAG(i) ((global atomic_int *)a + 100 + i)
#define SET(i, order) atomic_store_explicit(FLAG(i), 1, order, memory_scope_device)
#define AWAIT(i, order) while (!atomic_load_explicit(FLAG(i), order, memory_scope_device))
#define FENCE(order) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, memory_scope_device)

CASE {
    if (id == 0) {
        a[0] = a[1] = 1;
        FENCE(memory_order_release);
        SET(0, memory_order_relaxed);
        if (!wrong)
            a[2] = 1;
        SET(1, memory_order_release);
        if (wrong)
            a[2] = 1;
        SET(2, memory_order_relaxed);
    }
    if (id == 32) {
        AWAIT(0, memory_order_relaxed);
        if (!wrong)
            FENCE(memory_order_acquire);
        a[10] = a[0]; // FINDS race: work-item 32 .* reads element 0 .* work-item 0 .* writes at .*:11
        AWAIT(2, memory_order_relaxed);
        AWAIT(1, memory_order_acquire);
        a[11] = a[1];
        a[12] = a[2]; // FINDS race: writes at .*:18
    }
}
