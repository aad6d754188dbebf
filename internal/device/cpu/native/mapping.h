// Mappings with guard pages, which fault when they are touched.
#pragma once

#include "runtime.h"

enum { HUGE_PAGE_BYTES = 2 << 20, NARROW_GUARD_BYTES = 64 << 10 };

// Each makes some pages of a mapping a guard for good. Marking fails before Linux 6.13, and
// protecting takes two of the 65,530 mappings that a process can have.
bool mark_guard(char *start, size_t bytes);
bool protect_guard(char *start, size_t bytes);

// Maps whole pages between guards. That takes up to five mappings, so callers bound how many they hold.
struct brood_allocation map_guarded(uint64_t bytes, uint64_t alignment);
void unmap_guarded(struct brood_allocation mapping);
