// How the end or the failure of a launch travels up to the host.
#include "launch.h"

enum { CL_COMPLETE = 0, CL_OUT_OF_RESOURCES = -5 };

static void note_group(struct brood_outcome *outcome, const struct launch *launch, const uint64_t *group_id) {
    bool may_be_joined = !is_bundle(launch) && launch->kernel->flags & BROOD_KERNEL_IGNORES_GROUPS &&
                         launch->local[0] * launch->local[1] * launch->local[2] > 1;
    for (int d = 0; d < 3; d++) {
        outcome->failed_group[d] = group_id[d];
        if (may_be_joined) {
            outcome->first_item[d] = launch->offset[d] + group_id[d] * launch->local[d];
            outcome->last_item[d] = launch->offset[d] + smaller((group_id[d] + 1) * launch->local[d], launch->global[d]) - 1;
        }
    }
}

bool scope_fail(struct launch *launch, enum brood_failure failure, const uint64_t *group_id) {
    struct root *root = launch->scope->root;
    store_relaxed(&launch->scope->failed, true);
    if (load_relaxed(&root->failed) || atomic_exchange(&root->failed, true))
        return false;
    root->outcome.failure = failure;
    root->outcome.failed_kernel = (uintptr_t)launch->kernel;
    if (group_id)
        note_group(&root->outcome, launch, group_id);
    return true;
}

void scope_drop_if_unwatched(struct brood_worker_slot *slot, struct launch *launch) {
    struct event *event = launch->scope;
    if (load_acquire(&event->references) > 1 || event->times_destination)
        return;
    if (event->inherited_units > 0) { // the launch itself keeps the outer scope live
        atomic_fetch_add_explicit(&event->outer->children, load_relaxed(&event->children), memory_order_relaxed);
        atomic_fetch_sub_explicit(&event->outer->live, event->inherited_units, memory_order_acq_rel);
    }
    launch->scope = event->outer;
    launch->owns_scope = false;
    event_release(slot, event);
}

void scope_end_launch(struct brood_worker_slot *slot, struct launch *launch) {
    struct event *scope = launch->scope;
    bool owns_scope = launch->owns_scope;
    if (owns_scope && scope->timed)
        scope->ended = now_ns();
    if (launch != scope->root->launch) {
        slot->credit.children += launch->kernel && !is_bundle(launch) && !launch->cancellation;
        cell_give(&slot->pool->arena, &slot->cells, launch->cell_class, launch);
    }
    slot->credit.scope = scope;
    slot->credit.units++;
    if (owns_scope && !slot->next)
        scope_settle(slot);
}

// Tells whether the units were the scope's last. Only the holder of a unit adds more.
static inline bool hand_back(struct event *scope, struct credit *credit) {
    if (load_acquire(&scope->live) == credit->units)
        return true;
    if (credit->children > 0)
        atomic_fetch_add_explicit(&scope->children, credit->children, memory_order_relaxed);
    credit->children = 0;
    return atomic_fetch_sub_explicit(&scope->live, credit->units, memory_order_acq_rel) == credit->units;
}

static inline void bequeath(struct event *heir, uint64_t units, uint64_t children) {
    heir->inherited_units = units;
    store_relaxed(&heir->children, children);
}

struct launch *scope_end_link(struct brood_worker_slot *slot, struct launch *launch) {
    struct event *scope = launch->scope;
    struct launch *successor = scope->successor;
    bequeath(successor->scope, 1 + scope->inherited_units, 1 + load_relaxed(&scope->children));
    event_free(slot, scope);
    cell_give(&slot->pool->arena, &slot->cells, launch->cell_class, launch);
    return successor;
}

// Tells whether the successor has taken the credit over, so that a chain touches nothing that slots share.
static inline bool go_on_in_chain(struct brood_worker_slot *slot, struct event *scope, bool failed, const struct credit *credit) {
    struct launch *successor = scope->successor;
    bool inherits = successor->owns_scope;
    if (inherits)
        bequeath(successor->scope, credit->units, credit->children);
    if (unlikely(failed))
        successor->cancellation = BROOD_EVENT_FAILED;
    event_free(slot, scope);
    if (slot->next)
        slot_share_next(slot);
    slot->next = successor;
    return inherits;
}

void scope_settle(struct brood_worker_slot *slot) {
    struct credit credit = slot->credit;
    slot->credit = (struct credit){0};
    for (struct event *scope = credit.scope, *outer; hand_back(scope, &credit); scope = outer) {
        if (!(outer = scope->outer)) {
            atomic_fetch_add_explicit(&scope->children, credit.children, memory_order_relaxed);
            slot->finished = scope->root;
            return;
        }
        bool failed = load_relaxed(&scope->failed);
        if (failed)
            store_relaxed(&outer->failed, true);
        credit.units = 1 + scope->inherited_units;
        credit.children += load_relaxed(&scope->children);
        if (scope->successor) {
            if (go_on_in_chain(slot, scope, failed, &credit))
                return;
            continue;
        }
        struct list waiters = event_complete(scope, failed ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
        event_release(slot, scope);
        slot_make_ready(slot, &waiters);
    }
}
