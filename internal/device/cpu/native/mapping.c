// A guard is made in one of two ways. Protecting its pages costs nothing by the page, but takes two
// of the 65,530 mappings that a process can have. Marking them takes no mapping, but needs Linux 6.13
// and page tables. So the first few thousand guards are protected and wide, and the rest narrow.
#include "mapping.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "machine.h"

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum {
    MAX_WIDE_GUARDS = 4 << 10,
    MAX_PROTECTED_NARROW_GUARDS = 8 << 10,
    // When a range is too long for its buffer, one seat starts well past the end before another
    // reaches it. So a wide guard is some times as long as what it follows.
    WIDE_GUARD_FACTOR = 4,
    LEAST_WIDE_GUARD_BYTES = 16 << 20,
    NARROW_GUARD_BYTES = 64 << 10,
    // Padding at the start: programs that read the row before a buffer, and ignore it, run on GPUs.
    LEAD_BYTES = 64 << 10,
};

static atomic_uint wide_guards, protected_narrow_guards;

static bool mark(char *start, size_t bytes) { return madvise(start, bytes, MADV_GUARD_INSTALL) == 0; }

static bool protect(char *start, size_t bytes, bool essential) {
    if (!essential && protected_narrow_guards >= MAX_PROTECTED_NARROW_GUARDS)
        return false;
    if (mprotect(start, bytes, PROT_NONE) != 0)
        return false;
    protected_narrow_guards++;
    return true;
}

bool add_guard(char *start, size_t bytes) { return mark(start, bytes) || protect(start, bytes, false); }

static struct brood_allocation map(uint64_t bytes, uint64_t alignment, uint64_t guard_bytes, int protection) {
    uint64_t before = NARROW_GUARD_BYTES + LEAD_BYTES, total = before + alignment + bytes + guard_bytes;
    char *base = mmap(NULL, total, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return (struct brood_allocation){0};
    if (alignment == HUGE_PAGE_BYTES)
        madvise(base, total, MADV_HUGEPAGE); // on all of it, so that it is not split
    char *start = (char *)round_up((uintptr_t)base + before, alignment);
    return (struct brood_allocation){.start = start, .base = base, .mapped_bytes = total};
}

static struct brood_allocation map_with_wide_guard(uint64_t bytes, uint64_t alignment) {
    uint64_t guard_bytes = larger(WIDE_GUARD_FACTOR * bytes, LEAST_WIDE_GUARD_BYTES);
    struct brood_allocation mapping = map(bytes, alignment, guard_bytes, PROT_NONE);
    if (!mapping.start)
        return mapping;
    wide_guards += mapping.has_wide_guard = true;
    if (mprotect(mapping.start - LEAD_BYTES, LEAD_BYTES + bytes, PROT_READ | PROT_WRITE) == 0)
        return mapping;
    unmap_guarded(mapping);
    return (struct brood_allocation){0};
}

static struct brood_allocation map_with_narrow_guards(uint64_t bytes, uint64_t alignment, bool essential) {
    struct brood_allocation mapping = map(bytes, alignment, NARROW_GUARD_BYTES, PROT_READ | PROT_WRITE);
    if (!mapping.start)
        return mapping;
    char *guards[] = {mapping.start + bytes, mapping.start - LEAD_BYTES - NARROW_GUARD_BYTES};
    for (size_t i = 0; i < COUNT(guards); i++)
        if (!mark(guards[i], NARROW_GUARD_BYTES))
            mapping.protected_guards += protect(guards[i], NARROW_GUARD_BYTES, essential);
    return mapping;
}

static bool addresses_are_free(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

struct brood_allocation map_guarded(uint64_t bytes, uint64_t alignment, bool essential) {
    struct brood_allocation mapping = {0};
    if (wide_guards < MAX_WIDE_GUARDS && addresses_are_free())
        mapping = map_with_wide_guard(bytes, alignment);
    return mapping.start ? mapping : map_with_narrow_guards(bytes, alignment, essential);
}

void unmap_guarded(struct brood_allocation mapping) {
    munmap(mapping.base, mapping.mapped_bytes);
    wide_guards -= mapping.has_wide_guard;
    protected_narrow_guards -= mapping.protected_guards;
}
