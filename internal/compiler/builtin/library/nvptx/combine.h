// The reductions and scans of sub-groups. A warp scans by shuffles.
#pragma once

#include "../combination.h"
#include "warp.h"

// Unlike the mask of the calling lanes, this has none that have returned or never were.
static inline lanes present_lanes(void) { return lanes_where(__brood_calling_lanes(), true); }

static inline uint last_lane(lanes gang) { return WARP - 1 - __builtin_clz(gang); }

static inline lanes own_cluster(uint cluster) { return UINT_MAX >> (WARP - cluster) << (lane() & -cluster); }

#define WARP_COMBINATION(operation, T, ...)                                                    \
    static inline OVERLOAD T prefix_##operation(T x, T identity, uint cluster)                 \
    {                                                                                          \
        lanes gang = __brood_calling_lanes(), present = present_lanes();                       \
        if (__builtin_expect((present & (present + 1)) != 0, false)) { /* there are gaps */    \
            lanes wanted = own_cluster(cluster) & (2 * lower_lanes() + 1);                     \
            T sum = identity;                                                                  \
            _Pragma("nounroll") for (; present != 0; present &= present - 1) {                 \
                T next = from_lane(gang, x, first_lane(present));                              \
                sum = wanted & present & -present ? combine_##operation(sum, next) : sum;      \
            }                                                                                  \
            return sum;                                                                        \
        }                                                                                      \
        for (uint distance = 1; distance < cluster; distance *= 2) {                           \
            T before = from_lane(gang, x, lane() - distance);                                  \
            x = (lane() & (cluster - 1)) >= distance ? combine_##operation(before, x) : x;     \
        }                                                                                      \
        return x;                                                                              \
    }                                                                                          \
    static inline OVERLOAD T shifted_##operation(T inclusive, T identity)                      \
    {                                                                                          \
        lanes lower = present_lanes() & lower_lanes();                                         \
        T before = from_lane(__brood_calling_lanes(), inclusive, last_lane(lower | 1));        \
        return lower != 0 ? before : identity;                                                 \
    }                                                                                          \
    static inline OVERLOAD T scan_inclusive_##operation(T x, T identity) { return prefix_##operation(x, identity, WARP); } \
    static inline OVERLOAD T scan_exclusive_##operation(T x, T identity)                       \
    {                                                                                          \
        return shifted_##operation(scan_inclusive_##operation(x, identity), identity);         \
    }                                                                                          \
    static inline OVERLOAD T reduce_##operation(T x, T identity, uint cluster)                 \
    {                                                                                          \
        T inclusive = prefix_##operation(x, identity, cluster);                                \
        return from_lane(__brood_calling_lanes(), inclusive, last_lane(present_lanes() & own_cluster(cluster))); \
    }

EACH_COMBINATION(WARP_COMBINATION)
