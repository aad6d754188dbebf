// These hold for sub-groups of any size, and are held against loops over the sub-group's items.
#include "../groups/items.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ID get_sub_group_local_id()
#define SIZE get_sub_group_size()
#define WIDTH get_max_sub_group_size()
// What the item of the caller's sub-group with an id brings.
#define WORD(id) in[get_group_id(0) % 64 * 7 + get_sub_group_id() * WIDTH + (id)]
#define IS_ACTIVE(id) ((WORD(id) & 0x30000) != 0)

// Combines the values of the items whose id passes a test.
#define FOLDED(T, identity, value, combined, test)  \
    ({                                              \
        T total = identity;                         \
        for (uint id = 0; id < SIZE; id++) {        \
            uint word = WORD(id);                   \
            T next = value;                         \
            total = (test) ? combined : total;      \
        }                                           \
        total;                                      \
    })

#define COMBINES(prefix, operation, T, identity, value, combined, takes_part)                                       \
    (prefix##reduce_##operation((T)(value)) == FOLDED(T, identity, value, combined, takes_part)) &                  \
        (prefix##scan_inclusive_##operation((T)(value)) == FOLDED(T, identity, value, combined, takes_part && id <= ID)) & \
        (prefix##scan_exclusive_##operation((T)(value)) == FOLDED(T, identity, value, combined, takes_part && id < ID))

#define AMONG_ACTIVE(cluster, operation, T, identity, value, combined)                          \
    COMBINES(sub_group_non_uniform_, operation, T, identity, value, combined, IS_ACTIVE(id)) &  \
        (sub_group_clustered_reduce_##operation((T)(value), cluster) == FOLDED(T, identity, value, combined, IS_ACTIVE(id) && id / cluster == ID / cluster))

KERNEL(short_types)
{
    uint word = WORD(ID), last = WORD(SIZE - 1);
    MINE[0] = COMBINES(sub_group_, min, char, CHAR_MAX, word, min(total, next), true) &
              COMBINES(sub_group_, add, ushort, 0, word, total + next, true) &
              COMBINES(sub_group_, max, half, -INFINITY, (char)word, max(total, next), true) &
              all(sub_group_broadcast(as_uchar4(word), SIZE - 1) == as_uchar4(last));
}

KERNEL(arithmetic_among_some)
{
    uint word = WORD(ID);
    MINE[0] = !IS_ACTIVE(ID) || AMONG_ACTIVE(4, mul, long, 1, word | 1, (ulong)total * next) &
                                    AMONG_ACTIVE(1, max, uint, 0, word, max(total, next)) &
                                    AMONG_ACTIVE(8, add, float, 0, (short)word, total + next);
}

__attribute__((intel_reqd_sub_group_size(32))) KERNEL(logic_among_some)
{
    uint word = WORD(ID);
    MINE[0] = !IS_ACTIVE(ID) || AMONG_ACTIVE(2, and, uchar, 255, word | word >> 8 | word >> 24, total & next) &
                                    AMONG_ACTIVE(16, or, ulong, 0, 1UL << word, total | next) &
                                    AMONG_ACTIVE(32, logical_xor, int, 0, word & 6, total != !!next);
}

KERNEL(votes_among_some)
{
    uint word = WORD(ID), first = FOLDED(uint, UINT_MAX, id, min(total, next), IS_ACTIVE(id));
    int odd = FOLDED(int, 0, word & 1, total + next, IS_ACTIVE(id)), active = FOLDED(int, 0, 1, total + next, IS_ACTIVE(id));
    MINE[0] = !IS_ACTIVE(ID) || (!sub_group_elect() == (ID != first)) & (!sub_group_non_uniform_any(word & 1) == (odd == 0)) &
                                    (sub_group_non_uniform_all(word & 0x30000) != 0) & !sub_group_non_uniform_all(ID != first) &
                                    (!sub_group_non_uniform_all_equal((short)(word & 1)) == (odd % active != 0)) &
                                    (sub_group_non_uniform_all_equal(as_float(word << 31)) != 0) & !sub_group_non_uniform_all_equal(NAN);
}

// Anything may come from an item that the sub-group lacks.
#define COMES_FROM(id, got, want) (((got) == (want)) | ((id) >= SIZE))

KERNEL(rotations)
{
    uint word = WORD(ID), back = (ID + WIDTH - 3) % WIDTH, within = ID / 4 * 4 + (ID + in[0]) % 4;
    MINE[0] = COMES_FROM(back, sub_group_rotate((double)word, -3), WORD(back)) &
              COMES_FROM(within, sub_group_clustered_rotate((char)word, in[0], 4), (char)WORD(within));
}

KERNEL(shuffles_of_two_sources)
{
    uint word = WORD(ID), delta = word % (WIDTH + 1), above = (ID + delta) % WIDTH, below = (ID + WIDTH - delta) % WIDTH;
    uint3 pair = intel_sub_group_shuffle_xor((uint3)(0, ID, word), 1);
    MINE[0] = COMES_FROM(above, intel_sub_group_shuffle_down(word, ~word, delta), ID + delta < WIDTH ? WORD(above) : ~WORD(above)) &
              COMES_FROM(below, intel_sub_group_shuffle_up(-(long)word, (long)word, delta), delta > ID ? -(long)WORD(below) : WORD(below)) &
              COMES_FROM(ID ^ 1, pair.y + pair.z, (ID ^ 1) + WORD(ID ^ 1));
}

// A loop that ends by a vote waits for nobody.
KERNEL(votes_in_a_loop)
{
    uint left = WORD(ID) % 9, rounds = 0;
    for (; sub_group_any(left > 0); rounds++)
        left -= left > 0;
    MINE[0] = rounds == FOLDED(uint, 0, word % 9, max(total, next), true);
}
