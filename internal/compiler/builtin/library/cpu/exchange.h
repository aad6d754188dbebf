// How the items of a sub-group exchange values: in registers if they are the lanes of a gang, and else in their scratch memory.
#pragma once

#include "../intrinsics.h"

#define ACROSS_LANES(name) __asm__("__brood_lanes_" name)

// Each exchange begins with this. In memory, it waits for the readers of the exchange before.
static inline bool meet_in_lanes(void)
{
    __brood_sub_group_barrier();
    return __brood_is_in_lanes();
}

// Returns a word with a bit for each item that passed true. It lies behind a ulong for each item.
static inline local uint *gather_votes(bool vote)
{
    local uint *votes = (local uint *)__brood_sub_group_scratch() + 2 * __brood_max_sub_group_size();
    *votes = 0;
    __brood_sub_group_barrier();
    *votes |= (uint)vote << __brood_sub_group_local_id();
    __brood_sub_group_barrier();
    return votes;
}
