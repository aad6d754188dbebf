#include "slab.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "list.h"
#include "machine.h"
#include "mapping.h"

enum {
    MIN_SLAB_BYTES = 4 << 20,
    // A new slab is at least this fraction of all others, so a thousand would fill the address space.
    GROWTH_DIVISOR = 64,
    MAX_SLAB_SLOTS = 1 << 30,
    // Free slots keep this much memory.
    MAX_KEPT_BYTES = 64 << 20,
    // Enough for all guarded buffers and the frames of many worker slots.
    MAX_PROTECTED_GUARDS = 10 << 10,
};

struct slot_class {
    uint64_t bytes, guard_bytes;
    enum slot_guard guard;
    // The slabs that have room, with the one that was given a slot last in front.
    struct list open;
};

struct free_slot {
    uint32_t index : 31, kept : 1;
};

struct slab {
    struct link link;
    struct slot_class *class;
    struct brood_allocation mapping;
    uint64_t bytes;
    uint32_t capacity, cut_count, free_count, kept_count, protected_guards;
    // Listed apart from the slots, where a kernel's stray write could reach the list.
    struct free_slot free[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards all that follows, and the slabs
static struct slot_class classes[SLOT_GUARDS][MAX_SLOT_ORDER + 1];
static uint64_t slab_bytes, kept_bytes;
static uint32_t protected_guards;
static bool may_have_idle_slabs;

static uint64_t stride_of(const struct slot_class *class) { return class->bytes + class->guard_bytes; }

static bool has_room(const struct slab *slab) { return slab->free_count > 0 || slab->cut_count < slab->capacity; }

static bool is_idle(const struct slab *slab) { return slab->free_count == slab->cut_count; }

static bool add_slab(struct slot_class *class, uint64_t wanted_bytes) {
    uint64_t capacity = smaller(larger(wanted_bytes / stride_of(class), 1), MAX_SLAB_SLOTS);
    struct slab *slab = malloc(sizeof *slab + capacity * sizeof *slab->free);
    if (!slab)
        return false;
    *slab = (struct slab){.class = class, .bytes = round_up(capacity * stride_of(class), page_bytes()), .capacity = capacity};
    // Slots that share pages are cut densely, and faults would be most of their cost.
    slab->mapping = map_guarded(slab->bytes, class->bytes < page_bytes() ? HUGE_PAGE_BYTES : page_bytes());
    if (!slab->mapping.start) {
        free(slab);
        return false;
    }
    slab_bytes += slab->bytes;
    list_push_front(&class->open, &slab->link);
    return true;
}

// Near a limit on memory, a smaller slab may still fit.
static bool grow(struct slot_class *class) {
    for (uint64_t bytes = larger(slab_bytes / GROWTH_DIVISOR, MIN_SLAB_BYTES); bytes >= MIN_SLAB_BYTES; bytes /= 2)
        if (add_slab(class, bytes))
            return true;
    return false;
}

static void remove_slab(struct slab *slab) {
    list_remove(&slab->class->open, &slab->link);
    slab_bytes -= slab->bytes;
    kept_bytes -= slab->kept_count * slab->class->bytes;
    protected_guards -= slab->protected_guards;
    unmap_guarded(slab->mapping);
    free(slab);
}

// Takes back the guards that slots of other sizes no longer use.
static void reclaim_guards(const struct slot_class *needy) {
    if (!may_have_idle_slabs)
        return;
    may_have_idle_slabs = false;
    for (struct slot_class *class = classes[FULL_GUARD]; class <= &classes[FULL_GUARD][MAX_SLOT_ORDER]; class++) {
        struct link *next = class->open.front;
        for (size_t left = class == needy ? 0 : class->open.count; left > 0; left--) {
            struct slab *slab = (struct slab *)next;
            next = next->next;
            if (is_idle(slab))
                remove_slab(slab);
        }
    }
}

static bool add_guard(struct slab *slab, char *start) {
    const struct slot_class *class = slab->class;
    if (class->guard == NO_GUARD || mark_guard(start, class->guard_bytes) || class->guard == MARKED_GUARD)
        return true;
    if (protected_guards == MAX_PROTECTED_GUARDS)
        reclaim_guards(class);
    if (protected_guards == MAX_PROTECTED_GUARDS || !protect_guard(start, class->guard_bytes))
        return false;
    protected_guards++;
    slab->protected_guards++;
    return true;
}

static char *slot_at(const struct slab *slab, uint64_t index) { return slab->mapping.start + index * stride_of(slab->class); }

static char *take_from(struct slab *slab) {
    if (slab->free_count > 0) {
        struct free_slot slot = slab->free[--slab->free_count];
        slab->kept_count -= slot.kept;
        kept_bytes -= slot.kept * slab->class->bytes;
        return slot_at(slab, slot.index);
    }
    char *start = slot_at(slab, slab->cut_count);
    if (!add_guard(slab, start + slab->class->bytes))
        return NULL;
    slab->cut_count++;
    return start;
}

struct brood_allocation take_slot(unsigned order, enum slot_guard guard) {
    struct brood_allocation slot = {0};
    struct slot_class *class = &classes[guard][order];
    pthread_mutex_lock(&lock);
    class->guard = guard;
    class->bytes = (uint64_t)1 << order;
    class->guard_bytes = guard == FULL_GUARD ? class->bytes : guard == MARKED_GUARD ? NARROW_GUARD_BYTES : 0;
    if (class->open.count > 0 || grow(class)) {
        struct slab *slab = (struct slab *)class->open.front;
        slot = (struct brood_allocation){.base = take_from(slab), .slab = slab};
        if (!has_room(slab))
            list_remove(&class->open, &slab->link);
    }
    pthread_mutex_unlock(&lock);
    return slot;
}

void give_slot(struct brood_allocation slot) {
    struct slab *slab = slot.slab;
    struct slot_class *class = slab->class;
    pthread_mutex_lock(&lock);
    if (has_room(slab))
        list_remove(&class->open, &slab->link);
    list_push_front(&class->open, &slab->link);

    bool has_own_pages = class->bytes >= page_bytes(), kept = has_own_pages && kept_bytes + class->bytes <= MAX_KEPT_BYTES;
    slab->kept_count += kept;
    kept_bytes += kept * class->bytes;
    slab->free[slab->free_count++] = (struct free_slot){(slot.base - slab->mapping.start) / stride_of(class), kept};

    // The last slab with room stays, lest a host that makes and frees one buffer map a slab each time.
    bool is_spare = slab->kept_count > 0 || (class->open.count == 1 && class->bytes <= MAX_KEPT_BYTES);
    may_have_idle_slabs |= is_idle(slab) && is_spare;
    if (is_idle(slab) && !is_spare)
        remove_slab(slab);
    else if (has_own_pages && !kept)
        madvise(slot.base, class->bytes, MADV_DONTNEED);
    pthread_mutex_unlock(&lock);
}
