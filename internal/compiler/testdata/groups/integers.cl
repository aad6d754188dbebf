#include "items.h"

static uint digest(ulong x) { return x * 0x9e3779b97f4a7c15 >> 32; }

// Operands of every length, and dividends just beside a multiple of the divisor.
KERNEL(long_division)
{
    uint id = get_global_linear_id();
    for (uint i = 0; i < 64; i++) {
        ulong x = vload2(id + i, in).x | (ulong)in[2000 + id] << 32, y = upsample(in[id + i + 900], in[i]) >> (i + id) % 64 | 1;
        ulong edges[] = {x, x >> i, x / y * y, x / y * y - 1, ~0ul, 1ul << 63, y};
        for (uint k = 0; k < 7; k++) {
            MINE[k] = MINE[k] * 3 + digest(edges[k] / y) + digest(edges[k] % y) * 5 + digest(edges[k] / (i + 1));
            MINE[7] = MINE[7] * 3 + digest((long)edges[k] / -(long)(y | 2)) + digest((long)edges[k] % (long)(y | 2) >> 1);
        }
    }
}

KERNEL(short_operands_of_long_division)
{
    size_t id = get_global_linear_id(), by = in[0] % 37 + 1;
    vstore3((uint3)(id / by, id % by, (in[id] >> 1) / (id + 1)), 0, MINE);
}

// Divisors of every length, and dividends at both ends of the range and just beside a multiple.
KERNEL(division_by_what_the_lanes_share)
{
    uint x = in[get_global_linear_id()];
    for (uint i = 0; i < 96; i++) {
        uint y = in[i] >> i % 32 | 1u << (31 - i % 32), own = y + (x & 1) ?: 1;
        uint edges[] = {x, x / y * y, x / y * y - 1, ~0u, 1u << 31, (1u << 31) - 1 - x % 2};
        for (uint k = 0; k < 6; k++) {
            MINE[k] = MINE[k] * 3 + edges[k] / y + edges[k] % y * 5 + edges[k] / own * 7;
            MINE[6] = MINE[6] * 3 + (int)edges[k] / (int)y + (uint)((int)edges[k] % -(int)(y >> 1 | 2)) * 5;
            MINE[7] = MINE[7] * 3 + (ushort)edges[k] / (ushort)(y | 1) + (char)edges[k] / (char)(y | 1);
        }
    }
}

KERNEL(division_of_an_odd_width)
{
    _BitInt(40) x = (int)in[get_global_linear_id()] * 77l, by = in[get_global_linear_id() + 500] % 999 + 1;
    MINE[0] = x / by + x % by;
}

#define ROUND(f, k)                          \
    e += rotate(a, 5u) + (f) + in[id + i] + k; \
    b = rotate(b, 30u);                        \
    t = e, e = d, d = c, c = b, b = a, a = t;

KERNEL(rounds_of_a_hash)
{
    uint id = get_global_linear_id(), a = in[id], b = ~a * 3, c = id, d = in[1], e = 5, t;
    for (uint i = 0; i < 3 + in[0] % 2; i++) {
        ROUND((b & c) | (b & d) | (c & d), 0x8f1bbcdc)
        ROUND(c ^ ((b ^ c) & (c ^ d)), 1)
        ROUND(c ^ (b | ~d), in[i])
        ROUND((~b & (c | 0xff00)) ^ (b & ~c), a + a)
        ROUND(digest((ulong)b * c + d + e + 7 ^ (upsample(a, b) | ~upsample(c, d)) & upsample(c, d)), 0)
    }
    vstore4((uint4)(a, b, c, d + e), 0, MINE);
}

KERNEL(rounds_of_majorities)
{
    int i = get_global_linear_id();
    uint a = in[i], b = in[i + 500], c = in[i + 1000];
#pragma unroll
    for (int round = 0; round < 6; round++) {
        uint next = rotate(a, 7u) + (round % 2 ? (a & b) ^ (a & c) ^ (b & c) : bitselect(a, b, a ^ c));
        c = b, b = a, a = MINE[round] = next;
    }
}
