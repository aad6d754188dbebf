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

void scope_drop_if_unwatched(struct brood_seat *seat, struct launch *launch) {
    struct event *event = launch->scope;
    if (load_acquire(&event->references) > 1 || event->times_destination)
        return;
    launch->scope = event->outer;
    launch->owns_scope = false;
    event_release(seat, event);
}

void scope_end_launch(struct brood_seat *seat, struct launch *launch) {
    struct event *scope = launch->scope;
    bool owns_scope = launch->owns_scope;
    if (owns_scope && scope->timed)
        scope->ended = now_ns();
    if (launch != scope->root->launch) {
        seat->credit.children += launch->kernel && !launch->doom;
        cell_give(&seat->pool->arena, &seat->cells, launch->cell_class, launch);
    }
    seat->credit.scope = scope;
    seat->credit.units++;
    if (owns_scope && !seat->next)
        scope_settle(seat);
}

void scope_settle(struct brood_seat *seat) {
    struct event *scope = seat->credit.scope;
    uint64_t units = seat->credit.units;
    if (seat->credit.children > 0)
        atomic_fetch_add_explicit(&scope->root->children, seat->credit.children,
                                  memory_order_relaxed);
    seat->credit = (struct credit){0};

    for (; atomic_fetch_sub_explicit(&scope->live, units, memory_order_acq_rel) == units; units = 1) {
        struct event *outer = scope->outer;
        if (!outer) {
            seat->finished = scope->root;
            return;
        }
        bool failed = load_relaxed(&scope->failed);
        if (failed)
            store_relaxed(&outer->failed, true);
        struct list waiters = event_complete(scope, failed ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
        event_release(seat, scope);
        seat_make_ready(seat, &waiters);
        scope = outer;
    }
}
