// The collectives. Each warp of a work-group scans by itself, and then they share their totals.
#include "../subgroup.h"
#include "combine.h"
#include "runtime.h"

static lanes callers(bool all)
{
    lanes gang = __brood_calling_lanes();
    if (all)
        wait_for_lanes(gang);
    return gang;
}

void __brood_sub_group_barrier(void) { callers(true); }
uint __brood_shuffle_32(uint value, uint id, bool all) { return from_lane(callers(all), value, id); }
ulong __brood_shuffle_64(ulong value, uint id, bool all) { return from_lane(callers(all), value, id); }
uint __brood_ballot(bool predicate, bool all) { return lanes_where(callers(all), predicate); }

uint count_at_barrier(uint barrier, bool predicate) NVVM("barrier.cta.red.popc.all");

static uint warps_in_group(void) { return (items_in_group() + WARP - 1) / WARP; }

#define COMBINATION(operation, T, identity)                                                    \
    /* Combines the totals of the group's first warps. */                                      \
    static OVERLOAD T over_warps_##operation(T inclusive, uint warps)                          \
    {                                                                                          \
        local T *totals = (local T *)warp_words();                                             \
        /* This waits for the readers of the collective before. */                             \
        if (__builtin_expect(count_at_barrier(0, true) != items_in_group(), false)) {          \
            _Pragma("nounroll") for (uint warp = 0; warp < warps_in_group(); warp++)           \
                totals[warp] = identity; /* of warps whose items have all returned */          \
            __brood_barrier();                                                                 \
        }                                                                                      \
        if (lane() == last_lane(present_lanes()))                                              \
            totals[__brood_sub_group_id()] = inclusive;                                        \
        __brood_barrier();                                                                     \
        T total = identity;                                                                    \
        for (uint warp = 0; warp < warps; warp++)                                              \
            total = combine_##operation(total, totals[warp]);                                  \
        return total;                                                                          \
    }                                                                                          \
    OVERLOAD T work_group_reduce_##operation(T x)                                              \
    {                                                                                          \
        return over_warps_##operation(scan_inclusive_##operation(x, (T)identity), warps_in_group()); \
    }                                                                                          \
    OVERLOAD T work_group_scan_inclusive_##operation(T x)                                      \
    {                                                                                          \
        T inclusive = scan_inclusive_##operation(x, (T)identity);                              \
        T before = over_warps_##operation(inclusive, __brood_sub_group_id());                  \
        return combine_##operation(before, inclusive);                                         \
    }                                                                                          \
    OVERLOAD T work_group_scan_exclusive_##operation(T x)                                      \
    {                                                                                          \
        T inclusive = scan_inclusive_##operation(x, (T)identity);                              \
        T exclusive = shifted_##operation(inclusive, (T)identity);                             \
        T before = over_warps_##operation(inclusive, __brood_sub_group_id());                  \
        return combine_##operation(before, exclusive);                                         \
    }

EACH_COLLECTIVE(COMBINATION)
