// How the end or the failure of a launch travels up to the host.
#include "launch.h"

enum { CL_COMPLETE = 0, CL_OUT_OF_RESOURCES = -5 };

bool scope_fail(struct launch *launch, enum brood_failure failure, const uint64_t *group_id) {
    struct root *root = launch->scope->root;
    store_relaxed(&launch->scope->failed, true);
    if (load_relaxed(&root->failed) || atomic_exchange(&root->failed, true))
        return false;
    root->outcome.failure = failure;
    root->outcome.failed_kernel = (uintptr_t)launch->kernel;
    for (int d = 0; group_id && d < 3; d++)
        root->outcome.failed_group[d] = group_id[d];
    return true;
}

void scope_drop_if_unwatched(struct brood_worker_slot *slot, struct launch *launch) {
    struct event *event = launch->scope;
    if (load_acquire(&event->references) > 1 || event->times_destination)
        return;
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

void scope_settle(struct brood_worker_slot *slot) {
    struct event *scope = slot->credit.scope;
    uint64_t units = slot->credit.units;
    if (slot->credit.children > 0)
        atomic_fetch_add_explicit(&scope->root->children, slot->credit.children,
                                  memory_order_relaxed);
    slot->credit = (struct credit){0};

    for (; atomic_fetch_sub_explicit(&scope->live, units, memory_order_acq_rel) == units; units = 1) {
        struct event *outer = scope->outer;
        if (!outer) {
            slot->finished = scope->root;
            return;
        }
        bool failed = load_relaxed(&scope->failed);
        if (failed)
            store_relaxed(&outer->failed, true);
        struct list waiters = event_complete(scope, failed ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
        event_release(slot, scope);
        slot_make_ready(slot, &waiters);
        scope = outer;
    }
}
