// Memory for kernels, with guard pages on either side to stop a walk off its end.
//
// A large allocation is a mapping of its own. A smaller one lies at the end of a slot, whose size
// is a power of two, in front of its guard. Guards cost memory or mappings, so past a budget
// allocations of any size lie side by side in the slots of a slab.
#include "machine.h"
#include "mapping.h"
#include "slab.h"

enum {
    STEP_BYTES = BROOD_FRAME_ALIGNMENT,
    // Offsets within this much decide the set in the first cache.
    WAY_BYTES = 4 << 10,
    MAX_SMALL_BYTES = (512 << 10) - WAY_BYTES,
};

// How many live allocations of each kind get guards of their own. A guarded slot takes a page,
// however little it holds. Frames have their own budget, which no number of buffers uses up.
enum { GUARDED_SMALL_BUFFERS = 8 << 10, GUARDED_SMALL_FRAME_BYTES = 512 << 20, GUARDED_LARGE = 4 << 10 };
static atomic_int small_buffers, small_frames, large_allocations;

static atomic_uint allocations;

// Allocations lie at different offsets in their pages. Otherwise the same element of each would
// fall in the same cache set, and loads from one would seem to depend on stores to another.
static unsigned scatter(unsigned number) { return number * 13 % 31; }

static unsigned order_for(uint64_t bytes) { return 64 - __builtin_clzll(bytes - 1); }

// The padding at the end is from one step to just under a way, and spares small sizes a second page.
static uint64_t padding_after(uint64_t bytes, unsigned number) {
    unsigned choices = bytes <= WAY_BYTES / 2 ? (WAY_BYTES - bytes) / STEP_BYTES - 1 : UINT32_MAX;
    return (1 + scatter(number) % choices) * STEP_BYTES;
}

static struct brood_allocation end_of_slot(uint64_t padded_bytes, unsigned order, enum slot_guard guard) {
    struct brood_allocation slot = take_slot(order, guard);
    if (slot.base)
        slot.start = slot.base + ((uint64_t)1 << order) - padded_bytes;
    return slot;
}

static struct brood_allocation allocate_guarded_slot(uint64_t bytes, unsigned number) {
    uint64_t padded = bytes + padding_after(bytes, number);
    return end_of_slot(padded, order_for(larger(STEP_BYTES + padded, page_bytes())), FULL_GUARD);
}

static struct brood_allocation allocate_packed_slot(uint64_t bytes, unsigned number) {
    uint64_t padded = bytes + (bytes < WAY_BYTES ? STEP_BYTES : padding_after(bytes, number));
    if (bytes > MAX_SMALL_BYTES)
        return end_of_slot(padded, order_for(STEP_BYTES + padded), MARKED_GUARD);
    return end_of_slot(padded, order_for(padded), NO_GUARD); // the padding of the slot before is its own too
}

static struct brood_allocation allocate_mapping(uint64_t bytes, unsigned number) {
    // In a huge page, the offset of each small page decides its cache sets too.
    uint64_t padded = bytes + padding_after(bytes, number), mapped = round_up(number % 16 * WAY_BYTES + padded, page_bytes());
    struct brood_allocation mapping = map_guarded(mapped, bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : page_bytes());
    if (mapping.start)
        mapping.start += mapped - padded;
    return mapping;
}

static bool spend(atomic_int *budget, int limit) {
    int spent = *budget;
    while (spent < limit && !atomic_compare_exchange_weak(budget, &spent, spent + 1)) {}
    return spent < limit;
}

static struct brood_allocation allocate(uint64_t bytes, atomic_int *small_budget, int small_limit) {
    if (bytes > (uint64_t)1 << (MAX_SLOT_ORDER - 1))
        return (struct brood_allocation){0};
    bytes = round_up(larger(bytes, 1), STEP_BYTES);
    unsigned number = atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
    bool is_small = bytes <= MAX_SMALL_BYTES;
    atomic_int *budget = is_small ? small_budget : &large_allocations;
    if (spend(budget, is_small ? small_limit : GUARDED_LARGE)) {
        struct brood_allocation guarded = is_small ? allocate_guarded_slot(bytes, number) : allocate_mapping(bytes, number);
        guarded.budget = budget;
        if (guarded.start)
            return guarded;
        --*budget;
    }
    return allocate_packed_slot(bytes, number);
}

struct brood_allocation brood_allocate(uint64_t bytes) { return allocate(bytes, &small_frames, GUARDED_SMALL_FRAME_BYTES / page_bytes()); }

struct brood_allocation brood_allocate_buffer(uint64_t bytes) { return allocate(bytes, &small_buffers, GUARDED_SMALL_BUFFERS); }

void brood_deallocate(struct brood_allocation allocation) {
    if (!allocation.start)
        return;
    if (allocation.slab)
        give_slot(allocation);
    else
        unmap_guarded(allocation);
    if (allocation.budget)
        --*(atomic_int *)allocation.budget;
}
