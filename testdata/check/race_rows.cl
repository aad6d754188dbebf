#include "case.h"

// The runtime has quick ways for whole rows of words, and for longer numbers and vectors.
CASE {
    a[id] = id;
    barrier(CLK_GLOBAL_MEM_FENCE);
    int next = a[id + (wrong && lid < 31)];
    a[id] = next + 7; // FINDS race: writes element .* reads at .*:7

    global long *longs = (global long *)(a + 64);
    longs[id] = id;
    next += a[64 + 2 * id + 1 - 2 * (wrong && lid == 17)]; // FINDS race: work-item (17|49) .* work-item (16|48) .* writes at .*:11 \(2 times\)

    local int4 *fours = (local int4 *)tile;
    if (lid < 8)
        fours[lid] = next;
    if (lid == 1)
        a[192 + id] = tile[7 - 4 * wrong]; // FINDS race: reads element 3 .* writes at .*:16

    a[193 + 32 * get_group_id(0) + 1] = 5; // one value
}
