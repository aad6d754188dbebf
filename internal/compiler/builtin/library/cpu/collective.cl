// The reductions and scans of work-groups.
//
// On a CPU, the items get from one barrier to the next in the order of their linear ids.
// So when each combines its value with a running total, what it finds there is its exclusive scan.
// The updates are atomic only so that the lanes of a vector take turns.
//
// Each collective begins with a barrier, for the readers of the one before.
#include "combination.h"
#include "intrinsics.h"

// No atomic update multiplies, but lanes take turns at a call too.
#define FETCH_MUL(T)                                                         \
    static T __brood_rare_fetch_mul_##T(local T *total, T x)                 \
    {                                                                        \
        T before = *total;                                                   \
        *total = combine_mul(before, x);                                     \
        return before;                                                       \
    }                                                                        \
    static OVERLOAD T __atomic_fetch_mul(local T *total, T x, int order) { return (void)order, __brood_rare_fetch_mul_##T(total, x); }

FETCH_MUL(int) FETCH_MUL(uint) FETCH_MUL(long) FETCH_MUL(ulong) FETCH_MUL(float) FETCH_MUL(double)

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

EACH_COLLECTIVE(COMBINATION)
