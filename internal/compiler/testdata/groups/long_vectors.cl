#include "items.h"

// These keep their vectors whole, and run several items side by side.

KERNEL(carries_long_vectors)
{
    int i = get_global_linear_id();
    uint16 x = vload16(i % 200, in), y = x.sfedcba9876543210 + i, kept[3] = {0};
    for (uint k = 0; k < in[i] % 5 + 1; k++) {
        x = rotate(x, y) + y / (x | 1);
        if (x[k] & 1)
            y = select(y, x * in[k], x > y);
        y[x.s1 % 16] = as_uint(convert_uchar16(y).s048c);
        kept[y.s2 % 3] ^= x;
    }
    if (i % 7)
        vstore8(x.lo + y.odd + kept[i % 3].hi, 0, MINE);
}

KERNEL(carries_long_vectors_across_barriers)
{
    local uint8 shared[MOST_ITEMS];
    uint lid = get_local_linear_id();
    ulong8 x = convert_ulong8(vload8(get_global_linear_id(), in)), y = 3;
    for (uint k = 0; k < 2 + in[0] % 2; k++) {
        shared[lid] = convert_uint8(x >> 7);
        barrier(CLK_LOCAL_MEM_FENCE);
        y += x * convert_ulong8(shared[(lid + k + 1) % group_size()]);
        x ^= y;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    vstore8(convert_uint8(x), 0, MINE);
}
