// What checked code and the CPU's runtime agree on. docs/checking.md says what is checked.
#pragma once

#include <stdint.h>

// What a pointer may reach. The argument block of a checked kernel or block grows by one for each parameter, the
// first last, and then by a pointer that is the runtime's own.
struct brood_object {
    uint64_t start, bytes;
    uint64_t writable_bytes; // all or none
    uint64_t is_watched;     // for races
};

// The start of the object that stands for the local and private memory of a child's ancestors.
#define BROOD_ANCESTORS_MEMORY (-1)

// A site word describes a check: the number of its site, some of these flags, and from bit 32 the size of an access or of a sub-group.
enum brood_site_flags {
    BROOD_SITE_NUMBER = (1 << 20) - 1,
    BROOD_SITE_READS = 1 << 20,
    BROOD_SITE_WRITES = 1 << 21,
    BROOD_SITE_ACQUIRES = 1 << 22,
    BROOD_SITE_RELEASES = 1 << 23,
    // What a write's value is, if not the bits themselves: their address, the byte that fills, or not known.
    BROOD_SITE_COPIES = 1 << 24,
    BROOD_SITE_FILLS = 1 << 25,
    BROOD_SITE_HIDES_VALUE = 1 << 26,
    // The memory that a barrier orders.
    BROOD_SITE_ORDERS_LOCAL = 1 << 27,
    BROOD_SITE_ORDERS_GLOBAL = 1 << 28,
};

// The start of what the group's field checker points to.
struct brood_checked_group {
    // Added to an address in local memory, this leads to a byte with a bit set for each bit that nothing has written.
    char *unwritten_origin;
};
