#include "../groups/items.h"

static uint sum_of_group(local uint *sums, uint value)
{
    int lid = get_local_linear_id();
    sums[lid] = value;
    for (int step = 1; step < group_size(); step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid % (2 * step) == 0 && lid + step < group_size())
            sums[lid] += sums[lid + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = sums[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}

KERNEL(in_helpers_loops_and_branches)
{
    local uint sums[MAX_ITEMS];
    uint n = group_size(), got = 0, want = 0;
    for (uint round = 0; round < 2 + get_group_id(0) % 3; round++) {
        if (in[round] & 1) {
            got += sum_of_group(sums, get_local_linear_id());
            want += n * (n - 1) / 2;
        } else {
            got += sum_of_group(sums, round);
            want += n * round;
        }
    }
    MINE[0] = got == want;
}

KERNEL(after_an_early_return)
{
    local uint ring[MAX_ITEMS];
    uint lid = get_local_linear_id(), staying = (group_size() + 1) / 2, value = lid;
    MINE[0] = lid >= staying;
    if (lid >= staying)
        return;
    for (int turn = 0; turn < 3 + in[0] % 2; turn++) {
        ring[lid] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = ring[(lid + 1) % staying];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    MINE[0] = value == (lid + 3 + in[0] % 2) % staying;
}

KERNEL(while_items_drop_out)
{
    local uint present;
    uint lid = get_local_linear_id(), right = 1;
    for (uint left = group_size(); left > lid; left--) {
        if (lid == 0)
            present = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_inc(&present);
        barrier(CLK_LOCAL_MEM_FENCE);
        right &= present == left;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    MINE[0] = right;
}

KERNEL(with_a_large_private_array)
{
    uint words[16384], id = get_global_linear_id();
    for (uint i = 0; i < 16384; i++)
        words[i] = i ^ id;
    barrier(CLK_LOCAL_MEM_FENCE);
    MINE[0] = words[in[id] % 16384] == (in[id] % 16384 ^ id);
}

// The other items read `head` too, but only the one that writes it uses what it read.
KERNEL(keeping_what_was_read_before_a_write)
{
    local int head;
    bool first = get_local_linear_id() == 0;
    head = in[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    int old = head;
    if (first)
        head = old + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    MINE[0] = !first || old == (int)in[0];
}

KERNEL(with_variables_aligned_past_the_frame)
{
    local int shared[4] __attribute__((aligned(1024)));
    int own[4] __attribute__((aligned(512)));
    volatile size_t addresses[] = {(size_t)shared, (size_t)own};
    barrier(CLK_LOCAL_MEM_FENCE);
    MINE[0] = addresses[0] % 1024 == 0 && addresses[1] % 512 == 0;
}

#define FOLD(upper)                            \
    if (lid >= upper)                          \
        return;                                \
    if (lid + upper < group_size())            \
        sums[lid] += sums[lid + upper];        \
    barrier(CLK_LOCAL_MEM_FENCE);

KERNEL(after_many_early_returns)
{
    local uint sums[MAX_ITEMS];
    int lid = get_local_linear_id();
    MINE[0] = lid > 0;
    sums[lid] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOLD(64) FOLD(32) FOLD(16) FOLD(8) FOLD(4) FOLD(2) FOLD(1)
    MINE[0] = sums[0] == group_size();
}
