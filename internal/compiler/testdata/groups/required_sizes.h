#include "items.h"

#define SIZED(x, y, z)                                                                        \
    __attribute__((reqd_work_group_size(x, y, z))) KERNEL(sized_##x##_##y##_##z)              \
    {                                                                                         \
        local uint shared[MAX_ITEMS];                                                        \
        uint lid = get_local_linear_id(), sum = 0;                                            \
        shared[lid] = in[get_global_linear_id()] + get_local_id(0) % x;                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                         \
        for (uint i = get_local_id(0); i < group_size(); i += get_local_size(0))              \
            sum = sum * 3 + shared[i];                                                        \
        MINE[0] = sum + get_enqueued_local_size(0) + shared[group_size() - 1 - lid];          \
    }

SIZED(2, 3, 1)
SIZED(8, 4, 2)
SIZED(20, 1, 1)
SIZED(64, 2, 1)
SIZED(1, 20, 1)
SIZED(1, 1, 24)

__attribute__((reqd_work_group_size(4, 5, 2))) KERNEL(narrow_rows_with_much_to_compute)
{
    uint x = get_local_id(0) + 10 * get_local_id(1) + 100 * get_global_id(2) + 1000 * get_global_id(0);
    for (uint i = 0; i < x % 13 + in[0] % 2; i++)
        for (uint k = 0; k < i; k++)
            x = rotate(x * 5, i) ^ k;
    MINE[0] = x;
}
