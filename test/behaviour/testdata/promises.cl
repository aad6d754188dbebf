// Only the few bytes around the start are touched, however large the buffer.
kernel void mark(global uchar *bytes, uint start)
{
    bytes[start + (uint)get_global_id(0)] = 1 + get_global_id(0);
}

kernel void add_pairs(global int *sums, global const uchar *bytes, uint start)
{
    uint i = get_global_id(0), at = start + 2 * i;
    sums[i] = bytes[at] + 256 * bytes[at + 1];
}

kernel void swap_pairs(global int *to, global const int *from)
{
    int at = 2 * get_global_id(0);
    to[at] = from[at + 1];
    to[at + 1] = from[at];
}

kernel void sum_up(global int *sums, global int *rests, int length)
{
    int row = get_global_id(0) * length;
    for (int k = 1; k < length; k++) {
        sums[row + k] += sums[row + k - 1];
        rests[row + k] = min(rests[row + k], 5) % 5;
    }
}
