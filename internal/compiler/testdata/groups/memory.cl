#include "items.h"

typedef struct {
    uchar tag;
    double weight;
    short3 place;
} Mixed;

KERNEL(strides)
{
    int i = get_global_linear_id();
    global const uchar *bytes = (global const uchar *)in;
    MINE[0] = in[i] + in[2 * i] + in[3 * i + 1] + in[4 * i] + in[7 * i];
    MINE[1] = in[1000 - i] + in[2000 - 3 * i] + bytes[i] + bytes[3 * i] + bytes[900 - i];
    uint4 four = vload4(i, in) + vload4(0, in + i) + vload4(500 - i, in) + vload4(in[i] % 99, in);
    if (in[i] & 1)
        vstore4(four, 1, MINE);
    vstore2(vload16(i / 2, in).s3c + vload3(i, in).zx, 1, MINE);
}

KERNEL(indices_that_wrap)
{
    uint i = get_global_id(0);
    global const uint *middle = in + 2048;
    MINE[0] = in[(uchar)(i + 250)] + middle[(char)(i + 120)] + in[(i - 3) % 1024];
    MINE[1] = (ulong)(i - 5) >> 30;
    MINE[2] = (long)(int)(i + 0x7ffffff9u) >> 30;
    MINE[3] = get_global_id(0) >> 29;
    if (get_local_id(0) > 2)
        MINE[4] = in[(uint)get_local_id(0) - 3];
}

KERNEL(private_arrays)
{
    uint x = in[get_global_linear_id()];
    float4 vectors[5] = {0};
    Mixed mixed[4] = {{1, 2.5, (short3)(3)}};
    uint copied[12] = {9, 8, 7, 6, 5, 4, 3, 2, 1};
    for (uint i = 0; i < x % 9; i++) {
        vectors[i % 5] += (float4)(i, x % 16, 2, 3);
        mixed[(x >> i) % 4].weight += i;
        mixed[i % 4].place.y += x;
        ((private uchar *)copied)[(x >> i) % 48] ^= i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    mixed[x % 4] = mixed[(x >> 2) % 4];
    vstore4(convert_uint4(vectors[x % 5]), 0, MINE);
    vstore3((uint3)(mixed[1].weight, mixed[2].place.y + mixed[0].tag, copied[x % 12]), 0, MINE + 4);
}

static void add(uint *to, uint amount)
{
    *to += amount + (to_local(to) != 0) + 2 * (to_private(to) != 0) + 4 * (to_global(to) != 0);
}

KERNEL(generic_pointers)
{
    local uint shared[MAX_ITEMS];
    uint x = in[get_global_linear_id()], own[2] = {0};
    shared[get_local_linear_id()] = 0;
    uint *places[] = {own + 1, shared + get_local_linear_id(), MINE};
    add(places[x % 3], x);
    vstore2((uint2)(own[1], shared[get_local_linear_id()]), 1, MINE);
}

KERNEL(atomics)
{
    local uint counts[4];
    uint x = in[get_global_linear_id()];
    for (int i = get_local_linear_id(); i < 4; i += group_size())
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x & 4) // within a group, items take their turns in order
        MINE[0] = atomic_add(&counts[0], x) + atomic_sub(&counts[1], 3) + atomic_xchg(&counts[2], x);
    MINE[1] = atomic_cmpxchg(&counts[3], get_local_linear_id(), get_local_linear_id() + 1);
    atomic_min((global int *)out, (int)x);
    atomic_or(out + 1, 1 << x % 20);
    atomic_inc(out + 2 + x % 7);
}

// Neighbours in memory lie along the second dimension.
KERNEL(columns)
{
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    uint sum = 0;
    for (int i = 0; i < 9 + in[0] % 3; i++)
        sum = sum * 3 + in[x * 8 + y + i];
    MINE[0] = sum;
}

KERNEL(a_stretch_for_each_item)
{
    int i = get_global_linear_id();
    for (int k = 0; k < 7 + in[0] % 2; k++)
        MINE[k] = in[i % 100 * 40 + k] + 1;
}

KERNEL(neighbours_that_alias)
{
    int i = get_global_linear_id();
    global uint *mine = MINE, *same = mine + (in[i] & 1), *far = out + 64 + 8 * (i ^ (in[i] == 0));
    mine[0] = in[i];
    mine[1] = mine[0] + same[0];
    same[1] += mine[2] + mine[1];
    mine[2] += 5;
    far[3] = mine[2] + mine[3];
    far[4] = mine[3] + mine[4];
    ((global uchar *)mine)[17] = 9;
    mine[5] = mine[4] + as_uint((float)far[3]);
    mine[6] = atomic_add(&mine[5], 2);
    mine[7] = mine[5] + mine[6];
}

KERNEL(load_behind_a_store_that_moves)
{
    global uint *mine = MINE;
    ((global ushort *)mine)[0] = in[get_global_linear_id()];
    uint before = mine[2];
    ((global ushort *)mine)[1] = before + 7;
    mine[4] = mine[0] + before;
}

KERNEL(walks_along_rows)
{
    int i = get_global_linear_id(), width = 5 + in[0] % 3, length = 10 + group_size() % 11;
    uint history[20], sum = 0;
    for (int k = 0; k < length; k++)
        history[k] = sum = sum * 3 + ((global const uchar *)in)[i * width + k];
    for (int k = 0; k < width; k++)
        MINE[k] = history[k + 3];
    for (global const uint *p = in + i * width, *end = p + length; p < end; p++)
        MINE[7] = MINE[7] * 5 + *p;
}

KERNEL(indices_that_stay_close)
{
    int i = get_global_linear_id();
    MINE[0] = in[(int)(i * 0.6f) + 900] + in[(int)(i * 1.9f)] + in[(int)(i * 2.3f)];
    if (i % 3)
        MINE[1] = in[i ^ 5] + in[4095 - (i >> 1)] + in[i ^ 40];
}

// LLVM may turn such loops into calls of the C library.
KERNEL(searches_for_a_zero)
{
    global const uchar *text = (global const uchar *)in + in[0] % 8;
    global const uint *words = out + in[1] % 8;
    long letters = 0, count = 0;
    while (text[letters])
        letters++;
    while (words[count])
        count++;
    MINE[0] = 1 + letters + 1000 * count;
}

// Mostly gathers, so it runs lane by lane, and each of its exits has values of its own.
KERNEL(serial_loop_with_three_exits)
{
    uint x = in[get_global_linear_id()], sum = 0, i;
    for (i = x % 1000; i < x % 1000 + x % 19; i++) {
        uint found = in[in[i] % 4096] ^ in[in[i + 1000] % 4096];
        if (found % 13 == 0) {
            MINE[1] = found;
            return;
        }
        if (found % 17 == 0)
            goto stopped;
        sum += in[found % 4096];
    }
    sum = ~sum;
stopped:
    MINE[0] = sum + i;
}

// From all lanes to a few.
KERNEL(scattered_stores)
{
    uint id = get_global_linear_id(), x = in[id];
    ulong words[5] = {0};
    for (uint sparse = 1; sparse < 20; sparse += 3)
        if (x % sparse == 0)
            words[(x >> sparse) % 5] = (ulong)x * sparse, MINE[(x >> sparse) % 7] = sparse;
    MINE[7] = words[x % 5] >> 3;
}

// Each iteration reads what the one before wrote, perhaps through another name.
KERNEL(recurrences)
{
    uint row[24] = {0}, x = in[get_global_linear_id()], length = 8 + in[0] % 16;
    for (int j = 1; j < length; j++)
        row[j] = row[j - 1] * 3 + row[j] + (x >> j);
    global uint *mine = MINE, *other = MINE + x % 2;
    for (int j = 1; j < 5 + x % 3; j++) {
        mine[j] = mine[j - 1] * 5 + row[j + x % 9];
        other[j] += j;
    }
}

// Half of the address could be computed for a later group, to prefetch it.
KERNEL(address_from_ids_and_data)
{
    int x = get_global_id(0), bound = get_global_size(1) + 20;
    global const uint *row = in + (x < bound ? (int)get_local_id(0) : 0);
    atomic_add(&out[x & 63], row[in[get_group_id(0)] % 1000]);
}

// The places of idle lanes lie before local memory, in the next array, and among the private values after it.
KERNEL(some_items_store_at_the_edges_of_local_memory)
{
    local uint first[MAX_ITEMS / 2];
    local uchar bytes[MAX_ITEMS];
    local ushort2 last[MAX_ITEMS / 2];
    int lid = get_local_linear_id(), x = in[get_global_linear_id()];
    ushort own[5] = {1, 2, 3, 4, 5};
    for (int i = lid; i < MAX_ITEMS; i += group_size())
        bytes[i] = 7;
    for (int i = lid; i < MAX_ITEMS / 2; i += group_size())
        first[i] = 5, last[i] = 9;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x & 1 && lid >= 3 && lid < MAX_ITEMS / 2)
        first[lid - 3] = x;
    if (x & 2)
        bytes[MAX_ITEMS - 1 - lid] = x, own[in[0] % 5] += x;
    if (x & 4 && lid < 5)
        last[MAX_ITEMS / 2 - 5 + lid] = as_ushort2(x), own[in[1] % 5] ^= lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore4((uint4)(first[lid / 2], bytes[MAX_ITEMS - 1 - lid], as_uint(last[MAX_ITEMS / 2 - 1 - lid / 2]), own[lid % 5] + x), 0, MINE);
}

KERNEL(an_index_with_the_counter_in_the_middle)
{
    int start = 3 * get_global_linear_id(), shift = in[0] % 50;
    for (int k = 0; k < 9 + in[1] % 4; k++)
        MINE[0] = MINE[0] * 3 + ((global const uchar *)in)[start + k + shift] + in[start - k + 20 + shift];
}

KERNEL(indices_in_a_pattern)
{
    int x = get_global_id(0) % 1000, id = get_local_id(0), row = in[0] % 500;
    global const uchar *bytes = (global const uchar *)in;
    MINE[0] = in[row + id / 2] + in[row + (id ^ 1)] * 3 + in[2000 - x / 3] * 5 + in[row + id / 4 * 7 + id % 4] * 7;
    MINE[1] = bytes[row + (x & ~1)] + bytes[row + (x | 1)] * 3 + ((global const ulong *)in)[(id + row) >> 1] % 997;
    MINE[2] = in[(uchar)(id / 2 + 237)] + in[4095 - (id >> 2)];
    if (in[get_global_linear_id()] & 1)
        MINE[3] = in[(id + 3) / 4];
}

// More sums than registers, so that the code between the barriers is reordered.
KERNEL(many_sums)
{
    uint sums[24] = {0};
    for (uint step = 0; step < in[0] % 3 + 2; step++) {
        uint before = MINE[1];
        MINE[in[step] % 2] += step + 1;
#pragma unroll
        for (int k = 0; k < 48; k++)
            sums[k % 24] = sums[k % 24] * 3 + (k < 24 ? in[get_global_linear_id() + step] : before) * in[k];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
#pragma unroll
    for (int k = 0; k < 24; k++)
        MINE[2 + k % 6] += sums[k] << k / 6;
}

KERNEL(pairs_by_half_of_a_quad)
{
    size_t i = get_global_linear_id(), items = get_global_size(0) * get_global_size(1) * get_global_size(2);
    uint4 quad = vload4(i, in);
    vstore2(vload2(i, in + 2000) * quad.xy, i, out + 64);
    vstore2(quad.zw, i, out + 64 + 2 * items);
}

// Rounding breaks the stride about zero, at a clamp, and where floats are too large to be odd.
KERNEL(indices_through_floats)
{
    float x = (int)get_global_linear_id();
    MINE[0] = in[(int)(x - 20.5f) + 100] + in[(int)floor(x * -2 + 1500.25f)];
    MINE[1] = in[(uint)fmin(fmax(x - 5, 0), 70)];
    MINE[2] = in[(int)(x + 0xffffe0) - 0xffffe0];
    if (x > 2)
        MINE[3] = in[(uint)(x - 3)];
}
