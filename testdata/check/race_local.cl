#include "case.h"

CASE {
    tile[lid] = id;
    if (wrong)
        mem_fence(CLK_LOCAL_MEM_FENCE);
    else
        barrier(CLK_LOCAL_MEM_FENCE);
    int before = tile[max(lid - 1, 0)]; // FINDS race: reads element .* which work-item .* writes at .*:4
    barrier(CLK_LOCAL_MEM_FENCE);

    before += tile[0];
    BARRIER(wrong, CLK_GLOBAL_MEM_FENCE, CLK_LOCAL_MEM_FENCE);
    if (lid == 0)
        tile[0] = 1; // FINDS race: writes element 0 .* which another work-item reads at .*:12
    barrier(CLK_LOCAL_MEM_FENCE);

    tile[1] = wrong ? lid : 5; // FINDS race: writes element 1 .* writes at .*:18
    barrier(CLK_LOCAL_MEM_FENCE);

    ((local char *)tile)[wrong ? lid / 2 : lid] = lid; // FINDS race: writes element . of .* of 128 elements
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid == 0)
        ((local char *)tile)[5] = 1;
    if (lid == 20)
        before += tile[wrong ? 1 : 2]; // FINDS race: reads element 1 .* writes at .*:25
    barrier(CLK_LOCAL_MEM_FENCE);

    tile[lid] = before;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    a[id] = tile[lid - (wrong ? lid & 16 : lid & 1)]; // FINDS race: writes at .*:30
}
