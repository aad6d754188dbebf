// A parent that has no yield point cannot be parked while its group runs. If it holds very many children, or
// the arena runs short, it runs them from within its call of enqueue_kernel, further down the worker slot's stack.
#include "bundle.h"

enum {
    // A turn ends in time, since a child may relaunch itself until its parent has gone on.
    MIN_STEPS = 4 << 10,
    STEPS_PER_CHILD = 4,
    // How long a parent waits for its children to free a cell.
    PATIENCE_NS = 1000 * 1000 * 1000,
    NAP_NS = 50 * 1000,
    // More than the frames of run_inner_turn and call_on_stack.
    TURN_MARGIN_BYTES = 4 << 10,
};

// Makes ready the children that the parent holds for now, and returns how many those are.
static size_t release_complete_children(struct activation *parent) {
    // The items of a gang all enqueue before any of them stores its captures.
    const uint64_t *size = parent->group.local_size;
    const struct brood_kernel *kernel = parent->launch->kernel;
    uint64_t gang = smaller(larger(kernel->lanes, kernel->bundling.lanes), size[0] * size[1] * size[2]);
    struct list *children = &parent->held.for_now, newest = {0};
    while (newest.count < gang - 1 && children->count > 0)
        list_push_back(&newest, list_pop_front(children));

    close_bundles(parent, 1 << NO_WAIT);
    if (parent->team)
        team_collect_for_now(parent->team, &parent->held);
    size_t count = children->count;
    release_for_now(parent->slot, parent->slot, &parent->held);
    *children = newest;
    if (count > 0 && parent->relief == NOTHING_RELEASED)
        parent->relief = CHILDREN_RELEASED;
    return count;
}

// Tells whether the parent's family had work on this slot, or still has.
OUT_OF_LINE bool run_inner_turn(struct activation *parent, uint64_t steps) {
    struct brood_worker_slot *slot = parent->slot;
    char *top = (char *)((uintptr_t)__builtin_frame_address(0) & -64) - TURN_MARGIN_BYTES;
    struct inner_turn turn = {.parent = parent->launch, .steps_left = steps};
    if ((char *)slot->stack_top - top < STACK_BYTES / 2) {
        struct inner_turn *outer = slot->inner_turn;
        void *outer_top = slot->turn_top;
        slot->running = NULL;
        slot_set_turn(slot, NULL);
        slot->inner_turn = &turn;
        call_on_stack(slot, slot_run, slot->turn_top = top);
        slot->turn_top = outer_top;
        slot->inner_turn = outer;
        slot->running = parent;
    }
    slot_share_next(slot);
    return turn.had_work;
}

// Returns false at once if no other slot can be running children.
static bool nap_while_others_work(struct brood_pool *pool) {
    unsigned idle = ++pool->out_of_room + pool->asleep + pool->searching;
    if (idle < pool->size)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    pool->out_of_room--;
    return idle < pool->size;
}

static bool is_short(struct brood_worker_slot *slot, unsigned cell_class) {
    return !arena_refill_sparingly(&slot->pool->arena, &slot->cells, cell_class);
}

void make_room(struct activation *parent, unsigned cell_class) {
    struct brood_worker_slot *slot = parent->slot;
    if (!holds_too_many(slot, parent) && !is_short(slot, cell_class))
        return;
    size_t released = release_complete_children(parent);
    // The reserve is for the children that run to make room. They would otherwise run their siblings in turn.
    if (released == 0 && slot->inner_turn && arena_has_reserve(&slot->pool->arena, cell_class))
        return;
    end_leases(parent);
    bool had_work = run_inner_turn(parent, MIN_STEPS + STEPS_PER_CHILD * released);

    const struct root *root = parent->root;
    uint64_t deadline = now_ns() + PATIENCE_NS;
    while (is_short(slot, cell_class) && parent->relief == CHILDREN_RELEASED && !has_given_up(root) &&
           (had_work || nap_while_others_work(slot->pool))) {
        had_work = run_inner_turn(parent, MIN_STEPS);
        if (now_ns() > deadline)
            parent->relief = WAITED_IN_VAIN;
    }
}
