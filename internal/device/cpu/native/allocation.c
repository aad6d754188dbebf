// Memory for kernels, with guard pages on either side to stop a walk off its end.
//
// A large allocation is a mapping of its own. A smaller one lies at the end of a slot, whose size
// is a power of two; slots are cut from chunks, and used again. Guards cost memory or mappings, so
// past a budget slots lie side by side, and only their chunk has guards.
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "machine.h"
#include "mapping.h"

enum {
    STEP_BYTES = BROOD_FRAME_ALIGNMENT,
    LARGEST_SLOT_ORDER = 19,
    CHUNK_BYTES = 4 << 20,
    // Free slots keep this much memory.
    KEPT_BYTES = 64 << 20,
    // Of each size. A guarded slot takes a page, however little it holds.
    MAX_GUARDED_SLOTS = 128 << 10,
};

struct free_slot {
    char *start;
    bool resident;
};

// The free are listed apart from the slots, where a kernel's stray write could reach the list.
struct slot_class {
    uint64_t bytes;
    char *uncut, *chunk_end;
    struct free_slot *free;
    size_t free_count, cut_count, capacity;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards all the slots
static struct slot_class guarded_slots[LARGEST_SLOT_ORDER + 1], packed_slots[LARGEST_SLOT_ORDER + 1];
static uint64_t kept_bytes;
static atomic_uint allocations;

// Allocations lie at different offsets in their pages. Otherwise the same element of each would
// fall in the same cache set, and loads from one would seem to depend on stores to another.
static unsigned scatter(unsigned number) { return number * 13 % 31; }

static bool has_room(struct slot_class *class, uint64_t stride) {
    if (class->cut_count == class->capacity) {
        size_t capacity = larger(2 * class->capacity, 64);
        struct free_slot *list = realloc(class->free, capacity * sizeof *list);
        if (!list)
            return false;
        class->free = list;
        class->capacity = capacity;
    }
    if ((uint64_t)(class->chunk_end - class->uncut) >= stride)
        return true;
    char *chunk = map_guarded(CHUNK_BYTES, PAGE_BYTES, true).start;
    if (!chunk)
        return false;
    class->uncut = chunk;
    class->chunk_end = chunk + CHUNK_BYTES;
    return true;
}

static char *take_slot(struct slot_class *class, uint64_t bytes, bool guarded) {
    class->bytes = bytes;
    if (class->free_count > 0) {
        struct free_slot slot = class->free[--class->free_count];
        kept_bytes -= slot.resident ? bytes : 0;
        return slot.start;
    }
    uint64_t stride = guarded ? 2 * bytes : bytes;
    if ((guarded && class->cut_count == MAX_GUARDED_SLOTS) || !has_room(class, stride))
        return NULL;
    char *start = class->uncut;
    if (guarded && !add_guard(start + bytes, bytes))
        return NULL;
    class->uncut += stride;
    class->cut_count++;
    return start;
}

static void give_slot(struct slot_class *class, char *start) {
    pthread_mutex_lock(&lock);
    bool resident = class->bytes >= PAGE_BYTES && kept_bytes + class->bytes <= KEPT_BYTES;
    if (resident)
        kept_bytes += class->bytes;
    else if (class->bytes >= PAGE_BYTES)
        madvise(start, class->bytes, MADV_DONTNEED);
    class->free[class->free_count++] = (struct free_slot){start, resident};
    pthread_mutex_unlock(&lock);
}

static unsigned order_for(uint64_t bytes) { return 64 - __builtin_clzll(bytes - 1); }

// The padding at the end is from one step to just under a page, and spares small sizes a second page.
static uint64_t padding_after(uint64_t bytes, unsigned number) {
    unsigned choices = bytes <= PAGE_BYTES / 2 ? (PAGE_BYTES - bytes) / STEP_BYTES - 1 : UINT32_MAX;
    return (1 + scatter(number) % choices) * STEP_BYTES;
}

static struct brood_allocation allocate_slot(uint64_t bytes, unsigned number) {
    uint64_t padded = bytes + padding_after(bytes, number);
    unsigned order = order_for(larger(STEP_BYTES + padded, PAGE_BYTES));
    pthread_mutex_lock(&lock);
    struct slot_class *class = &guarded_slots[order];
    char *slot = take_slot(class, 1u << order, true);
    if (!slot) {
        padded = bytes + STEP_BYTES;
        order = order_for(STEP_BYTES + padded);
        class = &packed_slots[order];
        slot = take_slot(class, 1u << order, false);
    }
    pthread_mutex_unlock(&lock);
    return (struct brood_allocation){
        .start = slot ? slot + (1u << order) - padded : NULL, .base = slot, .slot_class = class};
}

static struct brood_allocation allocate_mapping(uint64_t bytes, unsigned number) {
    // In a huge page, the offset of each small page decides its cache sets too.
    uint64_t stagger = number % 16 * PAGE_BYTES + -(bytes + padding_after(bytes, number)) % PAGE_BYTES;
    struct brood_allocation mapping = map_guarded(
        round_up(stagger + bytes, PAGE_BYTES), bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : PAGE_BYTES, false);
    if (mapping.start)
        mapping.start += stagger;
    return mapping;
}

struct brood_allocation brood_allocate(uint64_t bytes) {
    if (bytes > (uint64_t)1 << 56)
        return (struct brood_allocation){0};
    bytes = round_up(larger(bytes, 1), STEP_BYTES);
    unsigned number = atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
    if (bytes + PAGE_BYTES <= 1u << LARGEST_SLOT_ORDER)
        return allocate_slot(bytes, number);
    return allocate_mapping(bytes, number);
}

void brood_deallocate(struct brood_allocation allocation) {
    if (allocation.start && allocation.slot_class)
        give_slot(allocation.slot_class, allocation.base);
    else if (allocation.start)
        unmap_guarded(allocation);
}
