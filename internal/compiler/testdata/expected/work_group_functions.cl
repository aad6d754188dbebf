// The collectives of cl_khr_work_group_uniform_arithmetic, held against loops over the group's items.
#include "../groups/items.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define COMBINES(operation, T, identity, value, combined)                                                                     \
    ({                                                                                                                        \
        T total = identity, before, own, after;                                                                               \
        for (int id = 0; id < group_size(); id++) {                                                                           \
            uint word = in[id];                                                                                               \
            T next = value, last = total;                                                                                     \
            total = combined;                                                                                                 \
            if (id == get_local_linear_id())                                                                                  \
                before = last, own = next, after = total;                                                                     \
        }                                                                                                                     \
        (work_group_reduce_##operation(own) == total) & (work_group_scan_inclusive_##operation(own) == after) &               \
            (work_group_scan_exclusive_##operation(own) == before);                                                           \
    })

KERNEL(products)
{
    MINE[0] = COMBINES(mul, long, 1, (int)word | 1, (ulong)total * next) & COMBINES(mul, uint, 1, 3, total * next) &
              COMBINES(mul, half, 1, word & 1 ? -1 : 1, total * next) & COMBINES(mul, double, 1, 1 + word % 2, total * next);
}

KERNEL(bits_and_predicates)
{
    MINE[0] = COMBINES(and, ulong, -1, ~(1ul << word % 64), total & next) & COMBINES(or, int, 0, 1 << word % 31, total | next) &
              COMBINES(logical_and, int, 1, word % 32 * 2, total && next) & COMBINES(logical_xor, int, 0, word & 6, total ^ !!next);
}
