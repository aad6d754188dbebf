// The collectives of work-groups and sub-groups.
//
// On a CPU, the items of either get from one barrier to the next in the order of their linear ids.
// So when each combines its value with a running total, what it finds there is its exclusive scan.
// The updates are atomic only so that the lanes of a vector take turns.
//
// Each collective begins with a barrier, for the readers of the one before.
#include "overload.h"
#include "subgroup.h"

#define COMBINATION(group, scratch, barrier, operation, T, identity, combined)           \
    OVERLOAD T group##_scan_exclusive_##operation(T x)                                   \
    {                                                                                    \
        local T *total = scratch();                                                      \
        barrier();                                                                       \
        *total = identity;                                                               \
        barrier();                                                                       \
        return __atomic_fetch_##operation(total, x, __ATOMIC_RELAXED);                   \
    }                                                                                    \
    OVERLOAD T group##_scan_inclusive_##operation(T x)                                   \
    {                                                                                    \
        T before = group##_scan_exclusive_##operation(x);                                \
        return combined;                                                                 \
    }                                                                                    \
    OVERLOAD T group##_reduce_##operation(T x)                                           \
    {                                                                                    \
        group##_scan_exclusive_##operation(x);                                           \
        barrier();                                                                       \
        return *(local T *)scratch();                                                    \
    }

#define COMBINATIONS(...)                                                                \
    COMBINATION(work_group, __brood_scratch, __brood_barrier, __VA_ARGS__)               \
    COMBINATION(sub_group, __brood_sub_group_scratch, __brood_sub_group_barrier, __VA_ARGS__)

#define COLLECTIVES(T, least, greatest)                                                  \
    COMBINATIONS(add, T, 0, before + x)                                                  \
    COMBINATIONS(min, T, greatest, x < before ? x : before)                              \
    COMBINATIONS(max, T, least, x > before ? x : before)

COLLECTIVES(int, INT_MIN, INT_MAX)
COLLECTIVES(uint, 0, UINT_MAX)
COLLECTIVES(long, LONG_MIN, LONG_MAX)
COLLECTIVES(ulong, 0, ULONG_MAX)
COLLECTIVES(float, -INFINITY, INFINITY)
COLLECTIVES(double, -INFINITY, INFINITY)

// The lanes of a vector are always in step, so it does not matter whether all of them call.
#pragma clang diagnostic ignored "-Wunused-parameter"

#define SHUFFLE(name, T)                                                                 \
    T name(T value, uint id, bool all)                                                   \
    {                                                                                    \
        local T *values = __brood_sub_group_scratch();                                   \
        __brood_sub_group_barrier();                                                     \
        values[__brood_sub_group_local_id()] = value;                                    \
        __brood_sub_group_barrier();                                                     \
        return values[id & (__brood_max_sub_group_size() - 1)];                          \
    }

SHUFFLE(__brood_shuffle_32, uint)
SHUFFLE(__brood_shuffle_64, ulong)

uint __brood_ballot(bool predicate, bool all) { return sub_group_reduce_add((uint)predicate << __brood_sub_group_local_id()); }
