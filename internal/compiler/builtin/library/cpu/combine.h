// The reductions and scans of sub-groups. In vectors they are the emitter's, in cpu/simd/across.go. Elsewhere the
// same trees of operations run over memory, so that sums of floats have the same bits.
#pragma once

#include "../combination.h"
#include "exchange.h"

// A function that is given the values of all items works in place, when the first of them calls it.
#define TREE(name, T, ...)                                                                                  \
    static inline T __brood_rare_##name(local T *values, local uint *callers, uint size, T identity, uint cluster, int id) \
    {                                                                                                       \
        if (*callers != 0) {                                                                                \
            for (uint i = 0; i < size; i++)                                                                 \
                values[i] = *callers >> i & 1 ? values[i] : identity;                                       \
            *callers = 0;                                                                                   \
            uint span = cluster < size ? cluster : size;                                                    \
            __VA_ARGS__                                                                                     \
        }                                                                                                   \
        return id < 0 ? identity : values[id];                                                              \
    }

// Returns what a tree leaves in the place of the item with an id.
#define THROUGH_MEMORY(tree, T, cluster, id)                                                                \
    ({                                                                                                      \
        local T *values = __brood_sub_group_scratch();                                                      \
        values[__brood_sub_group_local_id()] = x;                                                           \
        __brood_rare_##tree(values, gather_votes(true), __brood_max_sub_group_size(), identity, cluster, id); \
    })

#define SCAN(part, operation, T, id)                                                                        \
    static inline OVERLOAD T part##_##operation(T x, T identity)                                            \
    {                                                                                                       \
        T part##_##operation##_##T(T, T) ACROSS_LANES(#part "." #operation "." #T);                         \
        return meet_in_lanes() ? part##_##operation##_##T(x, identity) : THROUGH_MEMORY(prefixes_##operation##_##T, T, WHOLE_SUB_GROUP, id); \
    }

#define COMBINATION(operation, T, ...)                                                                      \
    TREE(totals_##operation##_##T, T,                                                                       \
         for (uint distance = span / 2; distance > 0; distance /= 2)                                        \
             for (uint i = 0; i < size; i++)                                                                \
                 if ((i & distance) == 0)                                                                   \
                     values[i] = values[i | distance] = combine_##operation(values[i], values[i | distance]);) \
    TREE(prefixes_##operation##_##T, T,                                                                     \
         for (uint run = 1; run < span; run *= 2)                                                           \
             for (uint i = size; i-- > 0;)                                                                  \
                 values[i] = combine_##operation(values[i], i & run ? values[(i & -run) - 1] : identity);)  \
    static inline OVERLOAD T reduce_##operation(T x, T identity, uint cluster)                              \
    {                                                                                                       \
        T reduce_##operation##_##T(T, T, uint) ACROSS_LANES("reduce." #operation "." #T);                   \
        return meet_in_lanes() ? reduce_##operation##_##T(x, identity, cluster)                             \
                               : THROUGH_MEMORY(totals_##operation##_##T, T, cluster, __brood_sub_group_local_id()); \
    }                                                                                                       \
    SCAN(scan_inclusive, operation, T, __brood_sub_group_local_id())                                        \
    SCAN(scan_exclusive, operation, T, __brood_sub_group_local_id() - 1)

EACH_COMBINATION(COMBINATION)
