// Sub-groups, as far as they are alike on all targets. None has more than 32 items.
#include "subgroup.h"
#include "overload.h"
#include "scope.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

// ---- Queries.

#define ITEMS(size) (uint)(size(0) * size(1) * size(2))

static uint sub_groups_in(uint items) { return (items + __brood_max_sub_group_size() - 1) / __brood_max_sub_group_size(); }

OVERLOAD uint get_max_sub_group_size(void) { return __brood_max_sub_group_size(); }
OVERLOAD uint get_sub_group_id(void) { return __brood_sub_group_id(); }
OVERLOAD uint get_sub_group_local_id(void) { return __brood_sub_group_local_id(); }
OVERLOAD uint get_num_sub_groups(void) { return sub_groups_in(ITEMS(__brood_local_size)); }
OVERLOAD uint get_enqueued_num_sub_groups(void) { return sub_groups_in(ITEMS(__brood_enqueued_local_size)); }

OVERLOAD uint get_sub_group_size(void)
{
    uint max_size = __brood_max_sub_group_size();
    return min(max_size, ITEMS(__brood_local_size) - __brood_sub_group_id() * max_size);
}

// ---- Barriers and votes.

OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags) { __brood_sub_group_barrier(); }

OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (scope != memory_scope_sub_group)
        fence(flags, memory_order_release, reach_of(scope));
    __brood_sub_group_barrier();
    if (scope != memory_scope_sub_group)
        fence(flags, memory_order_acquire, reach_of(scope));
}

OVERLOAD int sub_group_any(int predicate) { return __brood_ballot(predicate, true) != 0; }
OVERLOAD int sub_group_all(int predicate) { return __brood_ballot(!predicate, true) == 0; }
OVERLOAD int sub_group_non_uniform_any(int predicate) { return __brood_ballot(predicate, false) != 0; }
OVERLOAD int sub_group_non_uniform_all(int predicate) { return __brood_ballot(!predicate, false) == 0; }

static uint first_caller(void) { return ctz(__brood_ballot(true, false)); }

OVERLOAD int sub_group_elect(void) { return first_caller() == __brood_sub_group_local_id(); }

// ---- Shuffles and broadcasts.

static uint rotated_id(int delta, uint cluster)
{
    uint id = __brood_sub_group_local_id();
    return (id & -cluster) | ((id + delta) & (cluster - 1));
}

#define SHUFFLES(T, Bits, shuffle)                                                                                     \
    OVERLOAD T sub_group_shuffle(T x, uint id) { return as_##T((Bits)shuffle(as_##Bits(x), id, false)); }              \
    OVERLOAD T sub_group_broadcast(T x, uint id) { return as_##T((Bits)shuffle(as_##Bits(x), id, true)); }             \
    OVERLOAD T sub_group_shuffle_xor(T x, uint mask) { return sub_group_shuffle(x, get_sub_group_local_id() ^ mask); } \
    OVERLOAD T sub_group_shuffle_up(T x, uint delta) { return sub_group_shuffle(x, get_sub_group_local_id() - delta); } \
    OVERLOAD T sub_group_shuffle_down(T x, uint delta) { return sub_group_shuffle(x, get_sub_group_local_id() + delta); } \
    OVERLOAD T sub_group_clustered_rotate(T x, int delta, uint cluster) { return sub_group_shuffle(x, rotated_id(delta, cluster)); } \
    OVERLOAD T sub_group_rotate(T x, int delta) { return sub_group_clustered_rotate(x, delta, get_max_sub_group_size()); } \
    OVERLOAD T sub_group_broadcast_first(T x) { return sub_group_shuffle(x, first_caller()); }                         \
    OVERLOAD T sub_group_non_uniform_broadcast(T x, uint id) { return sub_group_shuffle(x, id); }                      \
    OVERLOAD int sub_group_non_uniform_all_equal(T x) { return sub_group_non_uniform_all(x == sub_group_broadcast_first(x)); } \
    EACH_VECTOR_WIDTH(VECTOR_BROADCAST, T, sub_group_broadcast)                                                        \
    EACH_VECTOR_WIDTH(VECTOR_BROADCAST, T, sub_group_non_uniform_broadcast)

#define BROADCAST_ELEMENT(i, name) name(x[i], id)
#define VECTOR_BROADCAST(N, T, name) OVERLOAD T##N name(T##N x, uint id) { return (T##N)(ELEMENTS_##N(BROADCAST_ELEMENT, name)); }

SHUFFLES(char, uchar, __brood_shuffle_32)
SHUFFLES(uchar, uchar, __brood_shuffle_32)
SHUFFLES(short, ushort, __brood_shuffle_32)
SHUFFLES(ushort, ushort, __brood_shuffle_32)
SHUFFLES(half, ushort, __brood_shuffle_32)
SHUFFLES(int, uint, __brood_shuffle_32)
SHUFFLES(uint, uint, __brood_shuffle_32)
SHUFFLES(float, uint, __brood_shuffle_32)
SHUFFLES(long, ulong, __brood_shuffle_64)
SHUFFLES(ulong, ulong, __brood_shuffle_64)
SHUFFLES(double, ulong, __brood_shuffle_64)

// ---- Ballots.

static uint4 ballot_of(uint bits) { return (uint4)(bits, 0, 0, 0); }
static uint own_bit(void) { return 1u << __brood_sub_group_local_id(); }
static uint bits_below(void) { return own_bit() - 1; }
static uint all_bits(void) { return UINT_MAX >> (32 - __brood_max_sub_group_size()); }

OVERLOAD uint4 get_sub_group_eq_mask(void) { return ballot_of(own_bit()); }
OVERLOAD uint4 get_sub_group_lt_mask(void) { return ballot_of(bits_below()); }
OVERLOAD uint4 get_sub_group_le_mask(void) { return ballot_of(bits_below() | own_bit()); }
OVERLOAD uint4 get_sub_group_ge_mask(void) { return ballot_of(all_bits() & ~bits_below()); }
OVERLOAD uint4 get_sub_group_gt_mask(void) { return get_sub_group_ge_mask() ^ get_sub_group_eq_mask(); }

OVERLOAD uint4 sub_group_ballot(int predicate) { return ballot_of(__brood_ballot(predicate, false)); }
OVERLOAD int sub_group_inverse_ballot(uint4 ballot) { return (ballot.x & own_bit()) != 0; }
OVERLOAD uint sub_group_ballot_bit_count(uint4 ballot) { return popcount(ballot.x & all_bits()); }
OVERLOAD uint sub_group_ballot_exclusive_scan(uint4 ballot) { return popcount(ballot.x & bits_below()); }
OVERLOAD uint sub_group_ballot_inclusive_scan(uint4 ballot) { return popcount(ballot.x & get_sub_group_le_mask().x); }
OVERLOAD uint sub_group_ballot_find_lsb(uint4 ballot) { return ctz(ballot.x & all_bits()); }
OVERLOAD uint sub_group_ballot_find_msb(uint4 ballot) { return 31 - clz(ballot.x & all_bits()); }

OVERLOAD int sub_group_ballot_bit_extract(uint4 ballot, uint index)
{
    uint2 words = index & 64 ? ballot.hi : ballot.lo;
    return (index & 32 ? words.hi : words.lo) >> index & 1;
}

// ---- Pipes. The first item reserves and commits for all.

#define PIPE_END(verb)                                                                                        \
    ulong __reserve_##verb##_pipe(brood_handle p, uint packets, uint size, uint alignment);                   \
    void __commit_##verb##_pipe(brood_handle p, ulong reservation, uint size, uint alignment);                \
    ulong __sub_group_reserve_##verb##_pipe(brood_handle p, uint packets, uint size, uint alignment)          \
    {                                                                                                         \
        ulong reservation = 0;                                                                                \
        if (__brood_sub_group_local_id() == 0)                                                                \
            reservation = __reserve_##verb##_pipe(p, packets, size, alignment);                               \
        return NOTED_RESERVATION(__brood_shuffle_64(reservation, 0, true), p, packets);                       \
    }                                                                                                         \
    void __sub_group_commit_##verb##_pipe(brood_handle p, ulong reservation, uint size, uint alignment)       \
    {                                                                                                         \
        __brood_sub_group_barrier();                                                                          \
        if (__brood_sub_group_local_id() == 0)                                                                \
            __commit_##verb##_pipe(p, reservation, size, alignment);                                          \
    }

PIPE_END(read)
PIPE_END(write)
