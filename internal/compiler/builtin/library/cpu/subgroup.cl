// The shuffles and the ballot of subgroup.h.
#include "../subgroup.h"
#include "exchange.h"

// The lanes of a vector are always in step, so it does not matter whether all of them call.
#pragma clang diagnostic ignored "-Wunused-parameter"

#define SHUFFLE(name, T)                                                 \
    T shuffle_##T(T value, uint id) ACROSS_LANES("shuffle." #T);         \
    T name(T value, uint id, bool all)                                   \
    {                                                                    \
        if (meet_in_lanes())                                             \
            return shuffle_##T(value, id);                               \
        local T *values = __brood_sub_group_scratch();                   \
        values[__brood_sub_group_local_id()] = value;                    \
        __brood_sub_group_barrier();                                     \
        return values[id & (__brood_max_sub_group_size() - 1)];          \
    }

SHUFFLE(__brood_shuffle_32, uint)
SHUFFLE(__brood_shuffle_64, ulong)

uint ballot(bool predicate) ACROSS_LANES("ballot");

uint __brood_ballot(bool predicate, bool all) { return meet_in_lanes() ? ballot(predicate) : *gather_votes(predicate); }
