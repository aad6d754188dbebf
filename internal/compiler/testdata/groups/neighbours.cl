#include "items.h"

// Each of these lengths is unknown, and at most 8.
#define LENGTH (5 + in[0] % 4)

KERNEL(recurrences_either_way)
{
    uint row = 64 + 8 * get_global_linear_id(), n = LENGTH;
    for (uint k = 1; k < n; k++)
        out[row + k] = 3 * out[row + k - 1] + in[row + k];
    for (int k = n - 1; k > 0; k--)
        MINE[k - 1] += 5 * MINE[k];
    for (uint k = 2; k < n; k++)
        out[row + k] = out[row + k - 2] - 7 * out[row + k - 1];
}

KERNEL(recurrences_that_another_store_spoils)
{
    uint row = 64 + 8 * get_global_linear_id(), n = LENGTH;
    for (uint k = 1; k < n; k++) {
        out[row + k] = 3 * out[row + k - 1] + in[row + k];
        out[row + in[k] % 8] += k;
    }
    for (uint k = 1; k < n; k++) {
        ((global uchar *)(out + row))[4 * k - 3] = k;
        (out + row)[k] += 5 * (out + row)[k - 1];
    }
    for (uint k = 1; k < n; k++) {
        (out + row)[k] += 7 * (out + row)[k - 1];
        ((global uchar *)(out + row))[4 * k + 1] = k;
    }
}

KERNEL(a_recurrence_whose_counter_wraps)
{
    local uint lines[MAX_ITEMS][8];
    uint row = 8 * get_local_linear_id(), far = 0xfffffffd - in[0] % 2, n = LENGTH;
    local uint *all = lines[0];
    vstore8(vload8(get_global_linear_id(), in), 0, all + row);
    for (uint k = far + 1; k != far + n; k++)
        all[row + k - far] += 3 * all[row + k - far - 1];
    vstore8(vload8(0, all + row), 0, MINE);
}

KERNEL(recurrences_from_a_start_of_their_own)
{
    int start = 64 + 8 * get_global_linear_id(), n = LENGTH;
    for (int at = start + 1; at < start + n; at++)
        out[at] += 3 * out[at - 1] + in[at];
    for (uint k = 0; k + 1 < n; k++)
        MINE[k] = MINE[k + 1] + k;
}

KERNEL(walks_that_end_apart)
{
    uint id = get_global_linear_id(), n = LENGTH, sum = 0, k;
    for (k = id * n; k < min((id + 2) * n, 300u); k++)
        sum = sum * 3 + in[k];
    MINE[0] = sum + k;
    if (id % 3)
        for (int at = id * n - 40; at < (int)(id * n + id % 11) - 25; at++)
            sum = sum * 5 + (in + 40)[at];
    MINE[1] = sum;
    for (size_t at = id * n, end = at + 9 + id / 4; at != end; at++)
        sum = sum * 7 + ((global const uchar *)in)[at];
    MINE[2] = sum;
    k = id * n;
    do
        sum = sum * 9 + in[k];
    while (++k < 200);
    MINE[3] = sum;
}

KERNEL(a_sorting_network)
{
    uint v[8], id = get_global_linear_id();
    for (int k = 0; k < 8; k++)
        v[k] = in[id + 3 * k];
    for (int p = 0; p < 7; p++)
        for (int q = p + 1; q < 8; q++)
            if (v[q] < v[p]) {
                uint least = v[q];
                v[q] = v[p];
                v[p] = least;
            }
    for (int k = 0; k < 8; k++)
        MINE[k] = v[k];
}

KERNEL(unsigned_indices_that_wrap_in_idle_lanes)
{
    uint x = get_global_id(0), skipped = 1 + in[0] % 5, half_way = 0x7ffffffc + in[1] % 8;
    if (x - skipped < 1000) {
        MINE[0] = in[x - skipped];
        MINE[1] = in[3 * (x - skipped)] + 5 * in[3 * (x - skipped) + 1] + 7 * in[3 * (x - skipped) + 2];
    }
    if (x < skipped)
        MINE[2] = in[skipped - 1 - x];
    // The same word indexes where that is valid, and is a number everywhere.
    int word = (x + half_way) * 2;
    if (word >= 0 && word < 4096)
        MINE[3] = in[word];
    MINE[4] = (long)word >> 32;
    MINE[5] = (ulong)(x - skipped) >> 31;
}

KERNEL(neighbours_that_wrap_in_a_byte)
{
    uchar at = 2 * get_global_id(0) + 241;
    MINE[0] = in[at] + 3 * in[(uchar)(at + 1)];
}

KERNEL(stores_between_the_loads_of_another_buffer)
{
    uint from = 3 * get_global_linear_id(), to = 64 + 8 * get_global_linear_id();
    out[to] = in[from + 2];
    out[to + 1] = in[from + 1] + out[to + in[from] % 2];
    out[to + 2] = in[from];
}
