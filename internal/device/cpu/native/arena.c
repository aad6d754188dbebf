#include "arena.h"

#include <string.h>
#include <sys/mman.h>

// This much stays committed between launches.
enum { KEPT_BYTES = 16 << 20 };
// A slab keeps its class, so the last ones are cut only if running children frees no cell.
enum { RESERVE_BYTES = BROOD_ARENA_BYTES / 8 };

void arena_init(struct arena *arena, uint32_t slots) {
    enum { MAX_SPARE_BYTES = 2 << 20, ALL_SPARE_BYTES = BROOD_ARENA_BYTES / 16 };
    arena->spare_bytes = larger(smaller(ALL_SPARE_BYTES / slots, MAX_SPARE_BYTES), SLAB_BYTES);
}

bool arena_reserve(struct arena *arena) {
    if (load_acquire(&arena->base))
        return true;
    char *base = mmap(NULL, BROOD_ARENA_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED)
        return false;
    madvise(base, BROOD_ARENA_BYTES, MADV_HUGEPAGE);
    char *none = NULL;
    if (!atomic_compare_exchange_strong(&arena->base, &none, base))
        munmap(base, BROOD_ARENA_BYTES);
    return true;
}

void arena_free(struct arena *arena) {
    if (arena->base)
        munmap(arena->base, BROOD_ARENA_BYTES);
}

void arena_trim(struct arena *arena) {
    spin_lock(&arena->lock);
    if (arena->used_bytes > KEPT_BYTES) {
        madvise(arena->base + KEPT_BYTES, arena->used_bytes - KEPT_BYTES, MADV_DONTNEED);
        for (size_t slab = 0; slab < arena->used_bytes / SLAB_BYTES; slab++)
            store_relaxed(&arena->holds_events[slab], false);
        memset(arena->batches, 0, sizeof arena->batches);
        arena->used_bytes = 0;
        arena->generation++;
    }
    spin_unlock(&arena->lock);
}

static size_t batch_bytes(unsigned cell_class) {
    return cell_bytes(cell_class) * batch_cells(cell_class);
}

static struct cell *take_shared_batch(struct arena *arena, unsigned cell_class) {
    spin_lock(&arena->lock);
    struct cell *batch = arena->batches[cell_class];
    if (batch)
        arena->batches[cell_class] = batch->next_batch;
    spin_unlock(&arena->lock);
    return batch;
}

static struct cell *cut_new_batch(struct arena *arena, unsigned cell_class, size_t limit) {
    size_t size = cell_bytes(cell_class), bytes = batch_bytes(cell_class);
    if (!arena_reserve(arena))
        return NULL;
    spin_lock(&arena->lock);
    size_t start = arena->used_bytes;
    bool fits = start + bytes <= limit;
    if (fits)
        arena->used_bytes += bytes;
    spin_unlock(&arena->lock);
    if (!fits)
        return NULL;

    char *slab = arena->base + start;
    if (cell_class == EVENT_CLASS) {
        memset(slab, 0, bytes); // what was here before must not pass for an event
        store_release(&arena->holds_events[start / SLAB_BYTES], true);
    }
    for (size_t offset = 0; offset < bytes; offset += size)
        ((struct cell *)(slab + offset))->next = (struct cell *)(slab + offset + size);
    return (struct cell *)slab;
}

static bool refill(struct arena *arena, struct bin *bin, unsigned cell_class, size_t limit) {
    struct cell *batch = bin->spare_batches;
    if (batch) {
        bin->spare_batches = batch->next_batch;
        bin->spare_bytes -= batch_bytes(cell_class);
    }
    if (!batch)
        batch = take_shared_batch(arena, cell_class);
    if (!batch)
        batch = cut_new_batch(arena, cell_class, limit);
    if (!batch)
        return false;
    bin->cells = batch;
    bin->count = batch_cells(cell_class);
    return true;
}

bool arena_refill(struct arena *arena, struct bin *bin, unsigned cell_class) {
    return refill(arena, bin, cell_class, BROOD_ARENA_BYTES);
}

bool arena_refill_sparingly(struct arena *arena, struct cell_cache *cache, unsigned cell_class) {
    struct bin *bin = current_bin(arena, cache, cell_class);
    return bin->count > 0 || refill(arena, bin, cell_class, BROOD_ARENA_BYTES - RESERVE_BYTES);
}

bool arena_has_reserve(struct arena *arena, unsigned cell_class) {
    spin_lock(&arena->lock);
    bool fits = arena->used_bytes + batch_bytes(cell_class) <= BROOD_ARENA_BYTES;
    spin_unlock(&arena->lock);
    return fits;
}

void arena_set_aside(struct arena *arena, struct bin *bin, unsigned cell_class) {
    struct cell *batch = bin->cells;
    bin->count = 0;
    if (bin->spare_bytes + batch_bytes(cell_class) <= arena->spare_bytes) {
        batch->next_batch = bin->spare_batches;
        bin->spare_batches = batch;
        bin->spare_bytes += batch_bytes(cell_class);
        return;
    }
    spin_lock(&arena->lock);
    batch->next_batch = arena->batches[cell_class];
    arena->batches[cell_class] = batch;
    spin_unlock(&arena->lock);
}
