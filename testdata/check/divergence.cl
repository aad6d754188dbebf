#include "case.h"

CASE {
    if (!wrong || lid % 16 < 5)
        a[id] = sub_group_reduce_add(id); // FINDS divergence: calls sub_group_reduce_add, which only 5 of the 16
    if (wrong && lid >= 30)
        return;
    a[id] = work_group_reduce_add(id); // FINDS divergence: calls work_group_reduce_add, which only 30 of the 32
    barrier(CLK_LOCAL_MEM_FENCE);      // FINDS divergence: calls .*barrier, which only 30 of the 32 .* \(2 times\)
}
