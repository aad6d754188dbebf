#include "case.h"

CASE {
    if (wrong ? lid < 16 : get_group_id(0) == 0) {
        barrier(CLK_GLOBAL_MEM_FENCE); // FINDS divergence: work-item (0|32) .* calls .*barrier, while work-item (16|48) .* waits at .*:9
        a[id] = 1;
    } else {
        a[id] = 2;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
