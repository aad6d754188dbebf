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
    local uint8 shared[MAX_ITEMS];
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

KERNEL(tests_each_element)
{
    int i = get_global_linear_id();
    uint16 x = vload16(i % 200, in), y = x * x;
    uint found = 0, wanted = in[i] % 8;
    for (uint k = 0; k < 5; k++) {
        x += y >> 3, y ^= x;
        uint8 low = x.even % 16;
        if (low.s0 == wanted || low.s1 == wanted || low.s2 == wanted || low.s3 == wanted ||
            low.s4 == wanted || low.s5 == wanted || low.s6 == wanted || low.s7 == wanted)
            MINE[k] = y.s0 + y.s1 + y.s2 + y.s3 + found++;
        if (low.s0 < 14 && low.s1 < 14 && low.s2 < 14 && low.s3 < 14 && low.s4 < 14 && low.s5 < 14 && low.s6 < 14 && low.s7 < 14)
            MINE[5] += 1 << k;
        if (low.s0 > 13 || low.s1 > 13 || low.s2 > 13 || low.s3 > 13 || low.s4 > 13 || low.s5 > 13 || low.s6 > 13 || low.s6 > wanted + 7)
            MINE[6] += 1 << k;
    }
    MINE[7] = x.s9 + y.sf;
}
