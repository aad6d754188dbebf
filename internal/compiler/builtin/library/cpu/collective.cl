// The reductions and scans of work-groups.
//
// On a CPU, the items get from one barrier to the next in the order of their linear ids.
// So when each combines its value with a running total, what it finds there is its exclusive scan.
// The updates are atomic only so that the lanes of a vector take turns.
//
// Each collective begins with a barrier, for the readers of the one before.
#include "combination.h"
#include "intrinsics.h"

#define COMBINATION(operation, T, identity)                                              \
    OVERLOAD T work_group_scan_exclusive_##operation(T x)                                \
    {                                                                                    \
        local T *total = __brood_scratch();                                              \
        __brood_barrier();                                                               \
        *total = identity;                                                               \
        __brood_barrier();                                                               \
        return __atomic_fetch_##operation(total, x, __ATOMIC_RELAXED);                   \
    }                                                                                    \
    OVERLOAD T work_group_scan_inclusive_##operation(T x)                                \
    {                                                                                    \
        return combine_##operation(work_group_scan_exclusive_##operation(x), x);         \
    }                                                                                    \
    OVERLOAD T work_group_reduce_##operation(T x)                                        \
    {                                                                                    \
        work_group_scan_exclusive_##operation(x);                                        \
        __brood_barrier();                                                               \
        return *(local T *)__brood_scratch();                                            \
    }

#define COLLECTIVES(T, least, greatest) COMBINATION(add, T, 0) COMBINATION(min, T, greatest) COMBINATION(max, T, least)

COLLECTIVES(int, INT_MIN, INT_MAX)
COLLECTIVES(uint, 0, UINT_MAX)
COLLECTIVES(long, LONG_MIN, LONG_MAX)
COLLECTIVES(ulong, 0, ULONG_MAX)
COLLECTIVES(float, -INFINITY, INFINITY)
COLLECTIVES(double, -INFINITY, INFINITY)
