#include "items.h"

// Every order of these operations rounds in its own way, or picks its own zero.
KERNEL(rounding_in_sub_groups)
{
    uint word = in[get_global_linear_id()];
    float x = 1 + (int)word * 0x1p-33f, zero = as_float(word << 31);
    MINE[0] = as_uint(sub_group_reduce_add(x));
    MINE[1] = as_uint(sub_group_scan_inclusive_add(word & 6 ? zero : x));
    MINE[2] = as_uint(sub_group_clustered_reduce_min(zero, 4)) | as_uint(sub_group_reduce_max(zero)) >> 1 | as_uint(sub_group_scan_inclusive_min(zero)) >> 2;
    if (word & 24) {
        MINE[3] = as_uint(sub_group_non_uniform_reduce_mul(x));
        MINE[4] = as_ulong(sub_group_non_uniform_scan_exclusive_mul((double)x));
        MINE[5] = as_uint(sub_group_clustered_reduce_add(x, 8));
        MINE[6] = as_uint(sub_group_non_uniform_reduce_max(word & 32 ? NAN : x));
    }
}
