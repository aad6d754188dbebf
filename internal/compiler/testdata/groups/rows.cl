#include "items.h"

#define ROWS(name, type, fields)                                                                    \
    KERNEL(name)                                                                                    \
    {                                                                                               \
        typedef struct { type at[fields]; } Row;                                                    \
        int i = get_global_linear_id();                                                             \
        global const Row *rows = (global const Row *)in, *chosen = rows + in[i] % 90;               \
        global type *mine = (global type *)MINE;                                                    \
        type sum = rows[i % 128].at[1] - rows[i % 128].at[fields - 1] + rows[127 - i % 128].at[0] * rows[127 - i % 128].at[1]; \
        if (sum & 1)                                                                                \
            _Pragma("unroll") for (int k = 0; k < fields; k++) sum = sum * 3 + chosen->at[k];       \
        if (i % 5)                                                                                  \
            _Pragma("unroll") for (int k = 0; k < min(fields, (int)(32 / sizeof(type))); k++) mine[k] += sum >> k % 7; \
    }

ROWS(rows_of_2_bytes, uchar, 2)
ROWS(rows_of_3_bytes, uchar, 3)
ROWS(rows_of_4_bytes, uchar, 4)
ROWS(rows_of_12_bytes, uchar, 12)
ROWS(rows_of_2_shorts, ushort, 2)
ROWS(rows_of_6_shorts, ushort, 6)
ROWS(rows_of_8_words, uint, 8)
ROWS(rows_of_19_words, uint, 19)
ROWS(rows_of_4_longs, ulong, 4)

// Each element has a weight of its own, so that no two can change places unseen.
#define VECTORS(type, length)                                                                       \
    KERNEL(vectors_of_##length##_##type)                                                            \
    {                                                                                               \
        local type##length shared[MAX_ITEMS];                                                      \
        global const type##length *vectors = (global const type##length *)in;                       \
        int i = get_global_linear_id(), own = get_local_linear_id();                                \
        type##length mixed = vectors[own] - vectors[127 - own] * (type)3 + vectors[in[i] % 128] * (type)5; \
        mixed.s01 = mixed.s10;                                                                      \
        shared[own] = mixed;                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                               \
        if (in[i] & 1)                                                                              \
            shared[group_size() - 1 - own] ^= mixed;                                                \
        barrier(CLK_LOCAL_MEM_FENCE);                                                               \
        for (int k = 0; k < length; k++)                                                            \
            MINE[k % 8] = MINE[k % 8] * 7 + ((local type *)&shared[own])[k] % 65521;                \
    }

VECTORS(uchar, 3)
VECTORS(uchar, 8)
VECTORS(uchar, 16)
VECTORS(ushort, 3)
VECTORS(ushort, 8)
VECTORS(uint, 2)
VECTORS(uint, 4)
VECTORS(ulong, 2)

// A long chain earns a gang of several registers.
#define CHAINED(type)                                                       \
    KERNEL(a_wide_gang_of_##type)                                           \
    {                                                                       \
        int i = get_global_linear_id();                                     \
        type row = ((global const type *)in)[i];                            \
        uint x = row.s0 + 3u * row.s1;                                      \
        for (int k = 0; k < 3 + in[0] % 2; k++)                             \
            x = (x * x + k) * x * 5;                                        \
        row.s0 ^= x >> 7;                                                   \
        ((global type *)(out + 64))[i] = row;                               \
    }

CHAINED(uchar4)
CHAINED(ushort4)
CHAINED(uint2)
CHAINED(uint4)
CHAINED(ulong2)

KERNEL(matches_along_a_row)
{
    int i = get_global_linear_id();
    global const char *text = (global const char *)in + i * (9 + in[0] % 7);
    char wanted = text[in[i] % 9];
    uint matches = 0;
    for (int k = 0; k < 20 + in[1] % 3; k++)
        matches = matches * 3 + (text[k] == wanted);
    MINE[0] = matches;
}
