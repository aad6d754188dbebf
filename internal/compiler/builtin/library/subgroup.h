// What subgroup.cl needs from the target's part of the library.
#pragma once

#include "intrinsics.h"

// These work among the items of a sub-group that call them together. `all` promises that every item
// does: a GPU then also orders their accesses to memory.
// A shuffle returns the value that the item with the id passed, and anything if there is none.
uint __brood_shuffle_32(uint value, uint id, bool all);
ulong __brood_shuffle_64(ulong value, uint id, bool all);
// Bit n is set if the item with id n passed true.
uint __brood_ballot(bool predicate, bool all);

uint __brood_block_sub_group_size(const brood_range *range, brood_handle block_kernel);
uint __brood_block_sub_group_count(const brood_range *range, brood_handle block_kernel);
