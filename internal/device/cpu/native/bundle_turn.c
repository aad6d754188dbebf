// Runs the children of a bundle in one loop, with no scheduler between them. Their own children of the same block
// follow in that loop: by then the parent has ended, which is all that any flag asks.
#include "bundle.h"

enum {
    // What a turn holds is out of other slots' reach, and is not run depth first. So turns are short.
    TURN_TICKS = 8 << 10,
    MAX_HELD_IN_TURN = 32,
    MAX_STEPS_BETWEEN_CLOCK_READS = 64,
};

// Call between children. A fault can then no longer touch what has been enqueued so far.
static void keep_enqueued(struct activation *activation) {
    struct list *kept = &activation->finished_parents;
    for (unsigned i = 0; i < activation->site_count; i++) {
        struct site *site = &activation->sites[i];
        if (site->marked && site->marked != activation->launch)
            list_push_front(kept, &bundle_shrink(activation->slot, site->marked)->link);
        site->marked = NULL;
        site->mark = NULL;
    }
    list_prepend(kept, &activation->held.for_now);
    list_prepend(kept, &activation->held_for_group);
    list_prepend(kept, &activation->held.until_end);
    activation->has_called_runtime = false;
}

// Returns the site that is still filling the running bundle, or BROOD_MAX_SITES.
static unsigned running_site(const struct activation *activation) {
    for (uint32_t open = activation->open_sites; open; open &= open - 1)
        if (activation->sites[__builtin_ctz(open)].bundle == activation->launch)
            return __builtin_ctz(open);
    return BROOD_MAX_SITES;
}

static char **tail_of(struct activation *activation) {
    unsigned site = running_site(activation);
    return site < BROOD_MAX_SITES ? &activation->context.cursors[site].next : &activation->launch->tail;
}

static void stop_filling_running(struct activation *activation) {
    unsigned site = running_site(activation);
    if (site < BROOD_MAX_SITES)
        detach_bundle(activation, site);
}

// Replaces a bundle that is used up by one of the same block that its children are filling, if there is one.
OUT_OF_LINE bool go_on_to_next_generation(struct brood_worker_slot *slot, struct activation *activation) {
    stop_filling_running(activation);
    for (uint32_t open = activation->open_sites; open; open &= open - 1) {
        struct launch *next = activation->sites[__builtin_ctz(open)].bundle;
        if (next->kernel == activation->launch->kernel) {
            scope_end_launch(slot, activation->launch);
            activation->launch = next;
            return true;
        }
    }
    return false;
}

// Tells whether the turn holds more than the one child that it would run next.
OUT_OF_LINE bool has_work_to_share(struct activation *activation) {
    unsigned site = running_site(activation);
    return has_several(activation->launch, *tail_of(activation)) || activation->finished_parents.count > 0 ||
           activation->open_sites & ~(1u << site);
}

static inline const struct brood_extent *extents_of(const char *record, size_t record_bytes, unsigned dimensions) {
    return (const struct brood_extent *)(record + record_bytes) - dimensions;
}

// Returns how many of the next children had better share a vector, or 0.
ALWAYS_INLINE uint32_t children_for_lanes(const struct brood_bundling *form, const struct launch *bundle, const char *tail,
                                          unsigned dimensions) {
    size_t bytes = tail - bundle->head;
    if (bytes < form->min_children * form->record_bytes)
        return 0;
    uint32_t children = bytes >= form->lanes * form->record_bytes ? form->lanes : count_records(bundle, tail);
    for (uint32_t i = 0; dimensions > 0 && i < children; i++)
        if (extents_of(bundle->head + i * form->record_bytes, form->record_bytes, 1)->size > form->max_items)
            return i >= form->min_children ? i : 0;
    return children;
}

// Runs the next child, or the next vector of them, and returns how many those were.
ALWAYS_INLINE uint32_t step(struct activation *activation, struct launch *bundle, const char *tail, unsigned dimensions, bool has_lanes) {
    const struct brood_kernel *kernel = bundle->kernel;
    const struct brood_bundling *form = &kernel->bundling;
    struct brood_group *group = &activation->group;
    char *record = bundle->head;
    for (unsigned i = 0; i < activation->site_count; i++)
        activation->sites[i].mark = activation->context.cursors[i].next;
    uint32_t children = has_lanes ? children_for_lanes(form, bundle, tail, dimensions) : 0;
    if (children > 0) {
        bundle->head = record + children * form->record_bytes;
        group->local_size[0] = children;
        form->run_in_lanes(record, group, activation->frame.start);
        group->local_size[0] = 1;
        return children;
    }
    bundle->head = record + form->record_bytes;
    const struct brood_extent *extents = extents_of(record, form->record_bytes, dimensions);
    for (unsigned d = 0; d < dimensions; d++) {
        group->local_size[d] = group->enqueued_local_size[d] = group->global_size[d] = extents[d].size;
        group->global_offset[d] = extents[d].offset;
    }
    kernel->run(record, group, activation->frame.start);
    return 1;
}

// The clock takes as long to read as several short children to run, so it is read ever more rarely.
struct turn_clock {
    uint64_t start; // 0 until the first reading
    uint32_t steps_left, interval;
};

static inline struct turn_clock clock_for(const struct brood_worker_slot *slot, const struct launch *bundle) {
    if (is_surely_short(bundle->kernel))
        return (struct turn_clock){0, MAX_STEPS_BETWEEN_CLOCK_READS, MAX_STEPS_BETWEEN_CLOCK_READS};
    bool times_first = slot->has_long_children || has_several(bundle, bundle->tail);
    return times_first ? (struct turn_clock){ticks(), 1, 1} : (struct turn_clock){0, 2, 1};
}

// Call after each step.
static inline bool is_over(struct brood_worker_slot *slot, struct turn_clock *clock) {
    if (!unlikely(--clock->steps_left == 0))
        return false;
    uint64_t now = ticks();
    if (!clock->start) {
        *clock = (struct turn_clock){now, clock->interval, clock->interval};
        return false;
    }
    bool has_run_out = now - clock->start > TURN_TICKS;
    if (clock->interval == 1)
        slot->has_long_children = has_run_out;
    clock->steps_left = clock->interval = smaller(4 * clock->interval, MAX_STEPS_BETWEEN_CLOCK_READS);
    return has_run_out;
}

ALWAYS_INLINE void take_turn(struct brood_worker_slot *slot, struct activation *activation, unsigned dimensions, bool has_lanes) {
    struct launch *bundle = activation->launch;
    char **tail = &bundle->tail;
    // A child with loops may take any time, so others must have something to take meanwhile.
    bool keeps_deque_filled = has_loops(bundle->kernel) && slot->pool->size > 1;
    for (struct turn_clock clock = clock_for(slot, bundle);;) {
        activation->children_run += step(activation, bundle, *tail, dimensions, has_lanes);
        if (unlikely(activation->has_called_runtime)) {
            keep_enqueued(activation);
            if (activation->finished_parents.count > MAX_HELD_IN_TURN)
                return;
            tail = tail_of(activation);
        }
        if (is_over(slot, &clock))
            return;
        if (unlikely(bundle->head == *tail)) {
            if (!activation->open_sites || !go_on_to_next_generation(slot, activation))
                return;
            bundle = activation->launch;
            tail = tail_of(activation);
        }
        if (keeps_deque_filled && unlikely(load_relaxed(&slot->ready_count) == 0) && has_work_to_share(activation))
            return;
    }
}

static void run_all(struct activation *activation, struct launch *bundle) {
    activation->group.local_size[0] = activation->children_run = count_records(bundle, bundle->tail);
    bundle->kernel->bundling.run_in_turn(bundle->head, &activation->group, activation->frame.start);
    bundle->head = bundle->tail;
}

// Puts all that the turn has enqueued in the order in which it should run: about that of the enqueues, as a tree's memory
// depends on that. The bundle's own block comes last, since its oldest children have already run.
static void order_children(struct activation *activation) {
    struct list *children = &activation->finished_parents;
    for (uint32_t open; (open = activation->open_sites);) {
        unsigned site = last_site(open);
        struct launch *bundle = detach_bundle(activation, site);
        bool is_only = children->count == 0 && !activation->open_sites; // then it runs next, and need not shrink
        size_t older = bundle->kernel == activation->launch->kernel ? SIZE_MAX : activation->sites[site].older;
        list_insert(children, &(is_only ? bundle : bundle_shrink(activation->slot, bundle))->link, older);
    }
    list_append(&activation->held.for_now, children);
}

static void end_turn(struct brood_worker_slot *slot, struct activation *activation) {
    struct launch *bundle = activation->launch;
    struct event *scope = bundle->scope;
    stop_filling_running(activation);
    keep_enqueued(activation);
    order_children(activation);
    if (bundle->head < bundle->tail)
        list_push_front(&activation->held.for_now, &bundle_shrink(slot, bundle)->link);
    else
        scope_end_launch(slot, bundle);
    scope_count_children(slot, scope, activation->children_run);
    slot->stagnation.children += activation->children_run;
    release_all(slot, slot, &activation->held);
    activation_recycle(slot, activation);
}

void abandon_faulted_in_bundle(struct brood_worker_slot *slot, struct activation *activation) {
    struct launch *bundle = activation->launch;
    if (bundle->kernel->bundling.run_in_turn) {
        bundle->head = (char *)activation->group.resume;
        activation->children_run -= count_records(bundle, bundle->tail);
    }
    close_bundles(activation, ANY_FLAGS);
    for (unsigned i = 0; i < activation->site_count; i++)
        if (activation->sites[i].marked)
            activation->sites[i].marked->tail = activation->sites[i].mark;
    list_prepend(&activation->held.for_now, &activation->held_for_group);
    cancel_held(&activation->held);
    end_turn(slot, activation);
}

static struct activation *activate_bundle(struct brood_worker_slot *slot, struct launch *bundle) {
    struct activation *activation = activation_create(slot, bundle, bundle->kernel->fixed_bytes);
    if (unlikely(!activation))
        return NULL;
    struct brood_group *group = &activation->group;
    for (int d = 0; d < 3; d++) {
        group->group_id[d] = group->global_offset[d] = 0;
        group->local_size[d] = group->enqueued_local_size[d] = group->global_size[d] = group->num_groups[d] = 1;
    }
    group->work_dim = larger(bundle->kernel->bundling.dimensions, 1);
    group->local_bytes = 0;
    activation->slot = slot;
    activation->team = NULL;
    activation->children_run = 0;
    activation->site_count = bundle->kernel->site_count;
    return activation;
}

void start_bundle(struct brood_worker_slot *slot, struct launch *bundle) {
    const struct brood_kernel *kernel = bundle->kernel;
    struct activation *activation = NULL;
    if (unlikely(load_relaxed(&bundle->scope->root->cancelled)))
        scope_fail(bundle, BROOD_CANCELLED, NULL);
    else if (bundle->head < bundle->tail) // a fault may have left none
        activation = activate_bundle(slot, bundle);
    if (unlikely(!activation)) {
        scope_end_launch(slot, bundle);
        return;
    }
    bundle_share_out(slot, bundle);
    bool flushes = kernel->flags & BROOD_KERNEL_FLUSHES_DENORMALS, has_lanes = kernel->bundling.run_in_lanes;
    if (unlikely(flushes))
        set_flushing_denormals(true);
    slot->running = activation;
    if (kernel->bundling.run_in_turn)
        run_all(activation, bundle);
    else if (kernel->bundling.dimensions == 0)
        take_turn(slot, activation, 0, has_lanes);
    else if (kernel->bundling.dimensions == 1)
        take_turn(slot, activation, 1, has_lanes);
    else
        take_turn(slot, activation, kernel->bundling.dimensions, false);
    slot->running = NULL;
    if (unlikely(flushes))
        set_flushing_denormals(false);
    end_turn(slot, activation);
}
