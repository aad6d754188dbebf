// A mapping's guards are wide, since protected pages cost nothing but addresses. Where those are
// limited, they are narrow.
#include "mapping.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "machine.h"

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum {
    // When a range is too long for its buffer, one worker slot starts well past the end before another
    // reaches it. So a wide guard is some times as long as what it follows.
    WIDE_GUARD_FACTOR = 4,
    MIN_WIDE_GUARD_BYTES = 16 << 20,
    // Padding at the start: programs that read the row before a buffer, and ignore it, run on GPUs.
    LEAD_BYTES = 64 << 10,
};

static bool is_advice_heeded;

// qemu-user 7.2 reports success for any advice, even one that does not exist.
static void try_false_advice(void) { is_advice_heeded = madvise(NULL, 0, -1) != 0; }

bool mark_guard(char *start, size_t bytes) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_false_advice);
    return is_advice_heeded && madvise(start, bytes, MADV_GUARD_INSTALL) == 0;
}

bool protect_guard(char *start, size_t bytes) { return mprotect(start, bytes, PROT_NONE) == 0; }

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
    uint64_t guard_bytes = larger(WIDE_GUARD_FACTOR * bytes, MIN_WIDE_GUARD_BYTES);
    struct brood_allocation mapping = map(bytes, alignment, guard_bytes, PROT_NONE);
    if (!mapping.start)
        return mapping;
    if (mprotect(mapping.start - LEAD_BYTES, LEAD_BYTES + bytes, PROT_READ | PROT_WRITE) == 0)
        return mapping;
    unmap_guarded(mapping);
    return (struct brood_allocation){0};
}

static struct brood_allocation map_with_narrow_guards(uint64_t bytes, uint64_t alignment) {
    struct brood_allocation mapping = map(bytes, alignment, NARROW_GUARD_BYTES, PROT_READ | PROT_WRITE);
    if (!mapping.start)
        return mapping;
    char *guards[] = {mapping.start + bytes, mapping.start - LEAD_BYTES - NARROW_GUARD_BYTES};
    for (size_t i = 0; i < COUNT(guards); i++)
        if (!mark_guard(guards[i], NARROW_GUARD_BYTES))
            protect_guard(guards[i], NARROW_GUARD_BYTES);
    return mapping;
}

static bool addresses_are_free(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

struct brood_allocation map_guarded(uint64_t bytes, uint64_t alignment) {
    struct brood_allocation mapping = {0};
    if (addresses_are_free())
        mapping = map_with_wide_guard(bytes, alignment);
    return mapping.start ? mapping : map_with_narrow_guards(bytes, alignment);
}

void unmap_guarded(struct brood_allocation mapping) { munmap(mapping.base, mapping.mapped_bytes); }
