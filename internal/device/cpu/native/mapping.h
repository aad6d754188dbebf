// Mappings with guard pages, which fault when they are touched.
#pragma once

#include "runtime.h"

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

// Makes some pages of a mapping a guard for good. It may fail on a Linux before 6.13.
bool add_guard(char *start, size_t bytes);

// Maps whole pages between guards. Only an essential mapping has them however many there are.
struct brood_allocation map_guarded(uint64_t bytes, uint64_t alignment, bool essential);
void unmap_guarded(struct brood_allocation mapping);
