// Slots of one size are cut from slabs, and used again. A slab is a mapping between guards.
#pragma once

#include "runtime.h"

enum slot_guard {
    NO_GUARD,
    // As long as the slot. Before Linux 6.13 only so many slots can have one, and taking more fails.
    FULL_GUARD,
    // Narrow, and absent before Linux 6.13.
    MARKED_GUARD,
    SLOT_GUARDS,
};

enum { MAX_SLOT_ORDER = 57 };

// Returns 2^order bytes at the allocation's base, which is NULL for lack of memory or guards.
struct brood_allocation take_slot(unsigned order, enum slot_guard guard);
void give_slot(struct brood_allocation slot);
