#include "case.h"

CASE {
    a[wrong ? lid : id] = id; // FINDS race: writes element .* of 'a', a buffer of 256 elements, which work-item .* writes at .*:4

    a[64 + id] = id;
    BARRIER(wrong, CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE);
    int other = a[64 + (id ^ 1)]; // FINDS race: writes at .*:6

    a[128] = 1; // one value
    if (wrong)
        a[129] += other; // FINDS race: element 129
    else
        atomic_add(a + 129, other);

    atomic_inc(a + 130 + get_group_id(0));
    if (!wrong)
        barrier(CLK_GLOBAL_MEM_FENCE);
    if (lid == 31)
        other += a[130 + get_group_id(0)]; // FINDS race: atomically updates at .*:16

    global int2 *pairs = (global int2 *)(a + 192);
    if (id & 1)
        pairs[id / 2].x = other;
    else
        pairs[id / 2].y = other;
}
