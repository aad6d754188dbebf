#include "case.h"

CASE {
    if (lid >= wrong)
        tile[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(tile + lid % 4);
    barrier(CLK_LOCAL_MEM_FENCE);
    int moved = tile[lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[31 - lid] = moved;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[id] = tile[lid]; // FINDS uninitialised: work-item (31|63) .* stores .* \(2 times\)
}
