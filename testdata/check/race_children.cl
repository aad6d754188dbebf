#include "case.h"

// With one flag for all, they start in the order in which they were enqueued, or its reverse. So the rivals share a line.
#define ENQUEUE(...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4), __VA_ARGS__)

void add(global int *to) {
    to[get_global_id(0)] += get_global_id(0) + 1; // FINDS race: block .* \(enqueued at .*\) .* of block .* \(enqueued at .*\)
}

CASE {
    a[id] = 1;
    if (id > 0)
        return;
    clk_event_t first, marker, second;
    ENQUEUE(0, 0, &first, ^{
        add(a + 60);
        if (get_global_id(0) == 0)
            ENQUEUE(^{ add(a + 60); });
    });
    enqueue_marker(get_default_queue(), 1, &first, &marker);
    ENQUEUE(1, &marker, &second, ^{});
    if (wrong)
        ENQUEUE(^{ add(a + 60); });
    else
        ENQUEUE(1, &second, 0, ^{ add(a + 60); });
    release_event(first);
    release_event(marker);
    release_event(second);
}
