// The work-group collectives.
//
// On a CPU, the items of a group get from one barrier to the next in the order of their linear ids.
// So when each combines its value with a running total, what it finds there is its exclusive scan.
// The updates are atomic only so that the lanes of a vector take turns.
#include "overload.h"
#include "vocabulary.h"

#define COMBINATION(operation, T, identity, combined)                                    \
    OVERLOAD T work_group_scan_exclusive_##operation(T x)                                \
    {                                                                                    \
        local T *total = __brood_scratch();                                              \
        __brood_barrier(); /* for the readers of the collective before */               \
        *total = identity;                                                               \
        __brood_barrier();                                                               \
        return __atomic_fetch_##operation(total, x, __ATOMIC_RELAXED);                   \
    }                                                                                    \
    OVERLOAD T work_group_scan_inclusive_##operation(T x)                                \
    {                                                                                    \
        T before = work_group_scan_exclusive_##operation(x);                             \
        return combined;                                                                 \
    }                                                                                    \
    OVERLOAD T work_group_reduce_##operation(T x)                                        \
    {                                                                                    \
        work_group_scan_exclusive_##operation(x);                                        \
        __brood_barrier();                                                               \
        return *(local T *)__brood_scratch();                                            \
    }

#define COLLECTIVES(T, least, greatest)                                                  \
    COMBINATION(add, T, 0, before + x)                                                   \
    COMBINATION(min, T, greatest, x < before ? x : before)                               \
    COMBINATION(max, T, least, x > before ? x : before)                                  \
    OVERLOAD T work_group_broadcast(T value, size_t x, size_t y, size_t z)               \
    {                                                                                    \
        local T *shared = __brood_scratch();                                             \
        __brood_barrier();                                                               \
        if ((__brood_local_id(0) == x) & (__brood_local_id(1) == y) & (__brood_local_id(2) == z)) \
            *shared = value;                                                             \
        __brood_barrier();                                                               \
        return *shared;                                                                  \
    }                                                                                    \
    OVERLOAD T work_group_broadcast(T value, size_t x, size_t y) { return work_group_broadcast(value, x, y, 0); } \
    OVERLOAD T work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, 0, 0); }

COLLECTIVES(int, INT_MIN, INT_MAX)
COLLECTIVES(uint, 0, UINT_MAX)
COLLECTIVES(long, LONG_MIN, LONG_MAX)
COLLECTIVES(ulong, 0, ULONG_MAX)
COLLECTIVES(float, -INFINITY, INFINITY)
COLLECTIVES(double, -INFINITY, INFINITY)

static int any_item(bool predicate)
{
    local int *found = __brood_scratch();
    __brood_barrier();
    *found = 0;
    __brood_barrier();
    if (predicate)
        *found = 1;
    __brood_barrier();
    return *found;
}

OVERLOAD int work_group_any(int predicate) { return any_item(predicate); }
OVERLOAD int work_group_all(int predicate) { return !any_item(!predicate); }
