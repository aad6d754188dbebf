#include "case.h"

// Reads between barriers that have no write between them are not watched. These meet a write by the way round a loop, or past a condition.
CASE {
    int sum = 0;
    for (int round = 0; round < 3; round++) {
        tile[lid] = round + id; // FINDS race: writes element .* reads at .*:9
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[31 - lid];
        if (!wrong)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int *volatile hidden = tile;
    sum += tile[wrong ? lid ^ 1 : lid];
    hidden[lid] = sum; // FINDS race: writes .* reads at .*:16
    barrier(CLK_LOCAL_MEM_FENCE);

    event_t copied = async_work_group_copy(tile, a + 128, 32, 0);
    if (!wrong)
        wait_group_events(1, &copied);
    sum += tile[max(lid - 1, 0)]; // FINDS race: reads element .* writes at .*:20
    if (wrong)
        wait_group_events(1, &copied);
    a[id] = sum;
}
