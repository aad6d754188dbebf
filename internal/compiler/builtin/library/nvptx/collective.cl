// The collectives. A warp scans by shuffles, and the warps of a group then share their totals.
#include "../subgroup.h"
#include "runtime.h"

static lanes callers(bool all)
{
    if (!all)
        return active_lanes();
    wait_for_lanes(whole_warp());
    return whole_warp();
}

uint __brood_shuffle_32(uint value, uint id, bool all) { return from_lane(callers(all), value, id); }
ulong __brood_shuffle_64(ulong value, uint id, bool all) { return from_lane(callers(all), value, id); }
uint __brood_ballot(bool predicate, bool all) { return lanes_where(callers(all), predicate); }

#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_min(a, b) ((b) < (a) ? (b) : (a))
#define COMBINE_max(a, b) ((b) > (a) ? (b) : (a))

static uint warps_in_group(void) { return (items_in_group() + WARP - 1) / WARP; }

static uint lane_below(uint distance) { return lane() >= distance ? lane() - distance : lane(); }

#define COMBINATION(operation, T, identity)                                                    \
    static OVERLOAD T warp_inclusive_##operation(T x)                                          \
    {                                                                                          \
        for (uint distance = 1; distance < WARP; distance *= 2) {                              \
            T before = from_lane(whole_warp(), x, lane_below(distance));                       \
            x = lane() >= distance ? COMBINE_##operation(before, x) : x;                       \
        }                                                                                      \
        return x;                                                                              \
    }                                                                                          \
    static OVERLOAD T warp_exclusive_##operation(T inclusive)                                  \
    {                                                                                          \
        T before = from_lane(whole_warp(), inclusive, lane_below(1));                          \
        return lane() > 0 ? before : identity;                                                 \
    }                                                                                          \
    OVERLOAD T sub_group_scan_inclusive_##operation(T x) { return warp_inclusive_##operation(x); } \
    OVERLOAD T sub_group_scan_exclusive_##operation(T x)                                       \
    {                                                                                          \
        return warp_exclusive_##operation(warp_inclusive_##operation(x));                      \
    }                                                                                          \
    OVERLOAD T sub_group_reduce_##operation(T x)                                               \
    {                                                                                          \
        return from_lane(whole_warp(), warp_inclusive_##operation(x), items_in_warp() - 1);    \
    }                                                                                          \
    /* Combines the totals of the group's first warps. */                                      \
    static OVERLOAD T over_warps_##operation(T inclusive, uint warps)                          \
    {                                                                                          \
        local T *totals = (local T *)warp_words();                                             \
        __brood_barrier(); /* for the readers of the collective before */                      \
        if (lane() == items_in_warp() - 1)                                                     \
            totals[__brood_sub_group_id()] = inclusive;                                        \
        __brood_barrier();                                                                     \
        T total = identity;                                                                    \
        for (uint warp = 0; warp < warps; warp++)                                              \
            total = COMBINE_##operation(total, totals[warp]);                                  \
        return total;                                                                          \
    }                                                                                          \
    OVERLOAD T work_group_reduce_##operation(T x)                                              \
    {                                                                                          \
        return over_warps_##operation(warp_inclusive_##operation(x), warps_in_group());        \
    }                                                                                          \
    OVERLOAD T work_group_scan_inclusive_##operation(T x)                                      \
    {                                                                                          \
        T inclusive = warp_inclusive_##operation(x);                                           \
        T before = over_warps_##operation(inclusive, __brood_sub_group_id());                  \
        return COMBINE_##operation(before, inclusive);                                         \
    }                                                                                          \
    OVERLOAD T work_group_scan_exclusive_##operation(T x)                                      \
    {                                                                                          \
        T inclusive = warp_inclusive_##operation(x);                                           \
        T exclusive = warp_exclusive_##operation(inclusive);                                   \
        T before = over_warps_##operation(inclusive, __brood_sub_group_id());                  \
        return COMBINE_##operation(before, exclusive);                                         \
    }

#define COLLECTIVES(T, least, greatest)                                                        \
    COMBINATION(add, T, 0)                                                                     \
    COMBINATION(min, T, greatest)                                                              \
    COMBINATION(max, T, least)

COLLECTIVES(int, INT_MIN, INT_MAX)
COLLECTIVES(uint, 0, UINT_MAX)
COLLECTIVES(long, LONG_MIN, LONG_MAX)
COLLECTIVES(ulong, 0, ULONG_MAX)
COLLECTIVES(float, -INFINITY, INFINITY)
COLLECTIVES(double, -INFINITY, INFINITY)
