// The memory of child launches and device events: one range of addresses, reserved with the first
// device queue and committed as it is used. It is cut into slabs, each holding cells of one size.
// A worker slot takes and frees cells without any lock, and trades them with others a slab's worth at a time.
#pragma once

#include <stddef.h>

#include "machine.h"
#include "runtime.h"

enum {
    MIN_CELL_BYTES = 128,
    SLAB_BYTES = 64 << 10,
    // Class n holds cells of MIN_CELL_BYTES << n. Events have the class after the last, so
    // that a handle can be checked and all events can be found.
    LAUNCH_CLASSES = 18,
    EVENT_CLASS = LAUNCH_CLASSES,
    CELL_CLASSES,
    MAX_CELL_BYTES = MIN_CELL_BYTES << (LAUNCH_CLASSES - 1),
};

_Static_assert(MAX_CELL_BYTES == BROOD_MAX_LAUNCH_BYTES, "the largest launch must fit a cell");

struct cell {
    struct cell *next, *next_batch;
};

struct arena {
    OWN_CACHE_LINE char *_Atomic base;
    size_t spare_bytes;     // of each class that a slot keeps, since its cells are in its cache
    atomic_uint generation; // changes when all cells are taken back
    atomic_bool holds_events[BROOD_ARENA_BYTES / SLAB_BYTES];

    OWN_CACHE_LINE spinlock lock;
    size_t used_bytes;
    struct cell *batches[CELL_CLASSES];
};

// A slot's free cells.
struct cell_cache {
    unsigned generation;
    struct bin {
        struct cell *cells, *spare_batches;
        size_t count, spare_bytes;
    } bins[CELL_CLASSES];
};

void arena_init(struct arena *arena, uint32_t slots);
bool arena_reserve(struct arena *arena);
void arena_free(struct arena *arena);
// Gives memory back to the system after heavy use. No cell may be in use, other than leaked events.
void arena_trim(struct arena *arena);
bool arena_refill(struct arena *arena, struct bin *bin, unsigned cell_class);
// Tells whether the slot has a cell of the class, or could get some without using the arena's reserve.
bool arena_refill_sparingly(struct arena *arena, struct cell_cache *cache, unsigned cell_class);
bool arena_has_reserve(struct arena *arena, unsigned cell_class);
void arena_set_aside(struct arena *arena, struct bin *bin, unsigned cell_class);

static inline unsigned class_for_bytes(size_t bytes) {
    if (bytes <= MIN_CELL_BYTES)
        return 0;
    return 64 - __builtin_clzl((bytes - 1) / MIN_CELL_BYTES);
}

static inline size_t cell_bytes(unsigned cell_class) {
    return (size_t)MIN_CELL_BYTES << (cell_class == EVENT_CLASS ? 0 : cell_class);
}

static inline size_t batch_cells(unsigned cell_class) {
    return larger(SLAB_BYTES / MIN_CELL_BYTES >> (cell_class == EVENT_CLASS ? 0 : cell_class),
                  1);
}

static inline struct bin *current_bin(struct arena *arena, struct cell_cache *cache,
                                      unsigned cell_class) {
    unsigned generation = load_relaxed(&arena->generation);
    if (unlikely(cache->generation != generation))
        *cache = (struct cell_cache){.generation = generation};
    return &cache->bins[cell_class];
}

// Returns NULL when the arena is full.
static inline void *cell_take(struct arena *arena, struct cell_cache *cache, unsigned cell_class) {
    struct bin *bin = current_bin(arena, cache, cell_class);
    if (unlikely(bin->count == 0) && !arena_refill(arena, bin, cell_class))
        return NULL;
    struct cell *cell = bin->cells;
    bin->cells = cell->next;
    bin->count--;
    __builtin_prefetch(bin->cells, 1);
    __builtin_prefetch((char *)bin->cells + MIN_CELL_BYTES / 2, 1);
    return cell;
}

static inline void cell_give(struct arena *arena, struct cell_cache *cache, unsigned cell_class,
                             void *memory) {
    struct bin *bin = current_bin(arena, cache, cell_class);
    if (unlikely(bin->count == batch_cells(cell_class)))
        arena_set_aside(arena, bin, cell_class);
    struct cell *cell = memory;
    cell->next = bin->cells;
    bin->cells = cell;
    bin->count++;
}

static inline bool is_event_cell(struct arena *arena, const void *address) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)load_relaxed(&arena->base);
    return offset < BROOD_ARENA_BYTES && offset % MIN_CELL_BYTES == 0 &&
           load_acquire(&arena->holds_events[offset / SLAB_BYTES]);
}
