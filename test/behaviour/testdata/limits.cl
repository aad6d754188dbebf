// Kernels that ask too much of a GPU, or that fault on it.

#define VALUES 100

// All the values are live throughout the loop.
void mix(global int *out, int rounds)
{
    int values[VALUES], sum = 0;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = out[1 + i];
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            values[i] = values[i] * values[(i + 1) % VALUES] + 1;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        sum += values[i];
    atomic_add(out, sum);
}

kernel void many_registers(global int *out, int rounds) { mix(out, rounds); }

__attribute__((reqd_work_group_size(1024, 1, 1))) kernel void many_registers_in_a_large_group(global int *out, int rounds)
{
    mix(out, rounds);
}

kernel void child_with_many_registers(global int *out, int rounds)
{
    void (^child)(void) = ^{ mix(out + 2, rounds); };
    uint limit = out[0] = get_kernel_work_group_size(child);
    out[1] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1024, 1024), child);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(limit, limit), child);
}

kernel void last_local_word(global int *out, volatile local int *words, int count)
{
    words[count - 1] = 7;
    *out = words[count - 1];
}

kernel void large_local_array(global int *out, int index)
{
    volatile local int words[1 << 18];
    words[index] = 7;
    *out = words[index];
}

kernel void store_far_away(global int *out, int shift) { out[1L << shift] = 1; }

kernel void child_stores_far_away(global int *out, int shift)
{
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ store_far_away(out, shift); });
}

kernel void store_misaligned(global char *out, int offset) { *(global int *)(out + offset) = offset; }
