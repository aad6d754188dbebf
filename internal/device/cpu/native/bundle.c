// How bundles are made, filled and cut.
#include "bundle.h"

#include <string.h>

// Enough children to hide the scheduler's work.
enum { BUNDLE_BYTES = 4 << 10 };

static size_t bundle_bytes(const struct brood_kernel *kernel, size_t record_bytes) {
    return (uintptr_t)first_record(NULL, kernel) + record_bytes;
}

// Returns an empty bundle, or NULL if that would take from the arena's reserve.
ALWAYS_INLINE struct launch *bundle_create(struct brood_worker_slot *slot, const struct brood_kernel *kernel, struct event *scope,
                                           unsigned cell_class) {
    struct arena *arena = &slot->pool->arena;
    if (unlikely(current_bin(arena, &slot->cells, cell_class)->count == 0) && !arena_refill_sparingly(arena, &slot->cells, cell_class))
        return NULL;
    struct launch *bundle = cell_take(arena, &slot->cells, cell_class);
    bundle->kernel = kernel;
    bundle->scope = scope;
    bundle->wait_count = bundle->dimensions = 0;
    bundle->cell_class = cell_class;
    bundle->owns_scope = false;
    bundle->cancellation = BROOD_NO_FAILURE;
    bundle->head = bundle->tail = first_record(bundle, kernel);
    return bundle;
}

static struct launch *copy_records(struct brood_worker_slot *slot, const struct launch *bundle, const char *from) {
    size_t bytes = bundle->tail - from;
    struct launch *copy = bundle_create(slot, bundle->kernel, bundle->scope, class_for_bytes(bundle_bytes(bundle->kernel, bytes)));
    if (copy)
        copy->tail = mempcpy(copy->head, from, bytes);
    return copy;
}

struct launch *bundle_split(struct brood_worker_slot *slot, struct launch *bundle, char *from) {
    struct launch *rest = copy_records(slot, bundle, from);
    if (rest) {
        scope_add_launch(slot, bundle->scope);
        bundle->tail = from;
    }
    return rest;
}

struct launch *bundle_shrink(struct brood_worker_slot *slot, struct launch *bundle) {
    if (class_for_bytes(bundle_bytes(bundle->kernel, bundle->tail - bundle->head)) == bundle->cell_class)
        return bundle;
    struct launch *copy = copy_records(slot, bundle, bundle->head);
    if (!copy)
        return bundle;
    cell_give(&slot->pool->arena, &slot->cells, bundle->cell_class, bundle);
    return copy;
}

struct launch *detach_bundle(struct activation *parent, unsigned site) {
    struct launch *bundle = parent->sites[site].bundle;
    bundle->tail = parent->context.cursors[site].next;
    parent->context.cursors[site] = (struct brood_cursor){0};
    parent->sites[site].bundle = NULL;
    parent->open_sites &= ~(1u << site);
    parent->has_called_runtime = true;
    return bundle;
}

static void close_bundle(struct activation *parent, unsigned index) {
    struct site *site = &parent->sites[index];
    struct launch *bundle = detach_bundle(parent, index);
    if (site->mark && !site->marked) {
        site->marked = bundle;
        return;
    }
    bundle = bundle_shrink(parent->slot, bundle);
    list_insert(held_list(parent, site->flags), &bundle->link, site->older);
    if (site->flags != WAIT_KERNEL)
        parent->held.extra_cells += (1u << bundle->cell_class) - 1;
}

void close_open_bundles(struct activation *parent, unsigned flag_set) {
    // Of two that have the same launches before them, the site that comes first in the code runs first.
    for (uint32_t open = parent->open_sites; open; open ^= 1u << last_site(open))
        if (flag_set >> parent->sites[last_site(open)].flags & 1)
            close_bundle(parent, last_site(open));
}

char *brood_open_bundle(struct brood_context *context, uint32_t site, void *block_kernel, int flags, uint32_t bytes) {
    struct activation *parent = activation_of(context);
    struct brood_worker_slot *slot = parent->slot;
    const struct brood_kernel *kernel = block_kernel;
    if (kernel->bundling.record_bytes == 0)
        return slot->discarded_records;
    root_use_arena(slot->pool, parent->root);
    if (parent->sites[site].bundle)
        close_bundle(parent, site);
    unsigned cell_class = class_for_bytes(BUNDLE_BYTES);
    while (unlikely(bundle_bytes(kernel, bytes) > cell_bytes(cell_class)))
        cell_class++;
    if (unlikely(holds_too_many(slot, parent)))
        make_room(parent, cell_class);
    struct launch *bundle = bundle_create(slot, kernel, parent->launch->scope, cell_class);
    if (unlikely(!bundle))
        return slot->discarded_records;
    scope_add_launch(slot, bundle->scope);
    parent->sites[site].bundle = bundle;
    parent->sites[site].flags = flags;
    parent->sites[site].older = held_list(parent, flags)->count + parent->finished_parents.count;
    parent->open_sites |= 1u << site;
    parent->has_called_runtime = true;
    context->cursors[site] = (struct brood_cursor){bundle->head + bytes, (char *)bundle + cell_bytes(cell_class)};
    return bundle->head;
}
