// A bundle is halved only as far as other slots may need it: lazy binary splitting (Tzannes et al., 2010).
#include "bundle.h"

// Fewer work-items with no loop are done before another slot could fetch them.
enum { MIN_SHARED_ITEMS = 1 << 10 };

// How many pieces of a bundle should lie on the deque while the slot runs the rest.
static size_t pieces_wanted(struct brood_worker_slot *slot, const struct brood_kernel *kernel, uint32_t children, unsigned idle) {
    if (is_likely_long(slot, kernel))
        return SIZE_MAX;
    if (has_loops(kernel))
        return 1 + idle;
    uint64_t items = kernel->bundling.dimensions > 0 ? children * BROOD_MAX_SMALL_ITEMS : children;
    return kernel->flags & BROOD_KERNEL_USES_CONTEXT || items >= MIN_SHARED_ITEMS;
}

void bundle_share_out(struct brood_worker_slot *slot, struct launch *bundle) {
    struct brood_pool *pool = slot->pool;
    const struct brood_bundling *form = &bundle->kernel->bundling;
    if (pool->size == 1 || !has_several(bundle, bundle->tail))
        return;
    unsigned idle = load_relaxed(&pool->searching) + load_relaxed(&pool->asleep);
    uint32_t children = count_records(bundle, bundle->tail);
    // A core gains more than a lane does.
    uint32_t unit = idle > 0 && (is_likely_long(slot, bundle->kernel) || has_loops(bundle->kernel)) ? 1 : larger(form->lanes, 1);
    size_t wanted = pieces_wanted(slot, bundle->kernel, children, idle);
    struct list pieces = {0};
    while (children > unit && pieces.count + load_relaxed(&slot->ready_count) < wanted) {
        children = round_up(children / 2, children > form->lanes ? larger(form->lanes, 1) : 1);
        struct launch *piece = bundle_split(slot, bundle, bundle->head + children * form->record_bytes);
        if (!piece)
            break;
        list_push_back(&pieces, &piece->link);
    }
    if (pieces.count > 0) {
        deque_push(slot, &pieces);
        pool_announce(pool);
    }
}
