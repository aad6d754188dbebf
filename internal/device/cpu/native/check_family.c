// Checked children, markers and events, and the order that they give to launches.
#include <stdlib.h>
#include <string.h>

#include "check.h"

static void owe_event(struct checked_group *group, uint64_t site, uint32_t item, void *event, struct member *member) {
    struct debt *debt = ledger_add(&group->checker->events, (uintptr_t)event, 0);
    if (debt) {
        debt->count = 1;
        debt->actor = actor_here(group, item, site);
        debt->member = member;
    }
}

// The caller holds the checker's lock. The wait list is the launch's, since the program's may hold the new event by now.
static void link_member(struct brood_checker *checker, struct member *member, struct launch *launch) {
    for (uint32_t i = 0; checker->is_full && i < launch->wait_count; i++) {
        const struct debt *debt = ledger_find(&checker->events, (uintptr_t)*awaited_event(launch, i), 0);
        if (debt && debt->member)
            member->waits[member->wait_count++] = debt->member;
        if (!debt || !debt->member || debt->member->parent != member->parent) // the search for predecessors follows only siblings' events
            store_relaxed(&checker->has_acquired, true);
    }
    member->next = checker->members;
    checker->members = member;
    checker->member_count++;
}

// Notes the launch that the group has just enqueued.
static struct member *add_member(struct checked_group *group, uint64_t site, uint32_t item, struct launch *launch, int flags, void **event) {
    struct brood_checker *checker = group->checker;
    struct member *parent = group->member, *member = malloc(sizeof *member + launch->wait_count * sizeof *member->waits);
    if (member)
        *member = (struct member){
            .parent = parent, .enqueuer = group->segment, .enqueued_at = group->now | (stamp)item << STAMP_ITEM_SHIFT,
            .enqueuers_barrier = group->global_barrier, .parents_frame = group->local_memory.start,
            .parents_frame_bytes = group->activation->group.frame_bytes, .flags = flags, .site = site, .depth = parent->depth + 1,
            .is_awaited = event || load_relaxed(&parent->is_awaited),
        };
    spin_lock(&checker->lock);
    if (member && checker->member_count < MAX_MEMBERS) {
        link_member(checker, member, launch);
    } else {
        free(member);
        member = &checker->overflow;
        store_relaxed(&checker->is_exhausted, checker->is_full);
    }
    if (event && checker->is_full)
        owe_event(group, site, item, *event, member);
    spin_unlock(&checker->lock);
    if (!checker->is_full)
        return member;
    release_accesses(group);
    if (flags != NO_WAIT)
        store_relaxed(&parent->is_awaited, true);
    if ((uintptr_t)event - group->local.start < group->local.bytes)
        memset(group->shared.unwritten_origin + (uintptr_t)event, 0, sizeof *event);
    return member;
}

// A refusal names the line of its caller, which must be the kernel.
static int blame_caller(struct checked_group *group, int code, bool had_failed, const void *caller) {
    struct root *root = group->activation->root;
    if (!had_failed && load_relaxed(&root->failed) && root->outcome.refusal)
        root->outcome.refusal->call = (uintptr_t)caller - 1;
    return code;
}

int brood_check_enqueue_kernel(struct checked_group *group, uint64_t site, struct brood_context *context, uint32_t item, int is_ignored,
                               void *queue, int flags, const struct brood_range *range, uint32_t wait_count, void *const *wait_list,
                               void **event, struct brood_kernel *kernel, const void *captures, uint32_t capture_bytes,
                               uint32_t local_count, const uint64_t *local_sizes) {
    bool had_failed = load_relaxed(&group->activation->root->failed);
    int64_t destination = brood_enqueue_kernel(
        context, queue, kernel, flags, capture_bytes, range->global[0], range->global[1], range->global[2], range->local[0],
        range->local[1], range->local[2], range->offset[0], range->offset[1], range->offset[2], (uint32_t)range->dimensions,
        wait_count, wait_list, event, local_count, local_sizes, is_ignored);
    if (destination < 0)
        return blame_caller(group, destination, had_failed, __builtin_return_address(0));
    if (capture_bytes > 0)
        memcpy((void *)destination, captures, capture_bytes);
    struct launch *launch = (struct launch *)held_list(group->activation, flags)->front;
    struct member *member = add_member(group, site, item, launch, flags, event);
    if (launch->kernel) {
        *last_argument(launch) = member;
        for (uint32_t i = 0; i < local_count; i++)
            ((struct brood_object *)last_argument(launch))[-1 - (int64_t)i] = (struct brood_object){0, local_sizes[i], local_sizes[i], true};
    }
    return 0;
}

int brood_check_enqueue_marker(struct checked_group *group, uint64_t site, struct brood_context *context, uint32_t item, int is_ignored,
                               void *queue, uint32_t wait_count, void *const *wait_list, void **event) {
    bool had_failed = load_relaxed(&group->activation->root->failed);
    int code = brood_enqueue_marker(context, queue, wait_count, wait_list, event, is_ignored);
    if (code != 0)
        return blame_caller(group, code, had_failed, __builtin_return_address(0));
    if (event)
        add_member(group, site, item, (struct launch *)held_list(group->activation, NO_WAIT)->front, NO_WAIT, event);
    return 0;
}

void brood_check_create_user_event(struct checked_group *group, uint64_t site, uint32_t item, void *event) {
    if ((uintptr_t)event == UINTPTR_MAX)
        return;
    spin_lock(&group->checker->lock);
    owe_event(group, site, item, event, NULL);
    spin_unlock(&group->checker->lock);
}

static void count_reference(struct brood_checker *checker, void *event, bool is_retained) {
    spin_lock(&checker->lock);
    struct debt *debt = ledger_find(&checker->events, (uintptr_t)event, 0);
    if (debt && is_retained)
        debt->count++;
    else if (debt)
        ledger_repay(&checker->events, debt);
    spin_unlock(&checker->lock);
}

void brood_check_retain_event(struct checked_group *group, void *event) { count_reference(group->checker, event, true); }

void brood_check_release_event(struct checked_group *group, void *event) { count_reference(group->checker, event, false); }

// ---- The order of launches.

// A search that takes more steps gives up, and takes the launches as ordered. So a long chain takes linear time.
enum { MAX_STEPS = 256 };

// Whatever waits for a launch's event waits for its descendants too.
static bool is_within(const struct member *member, const struct member *ancestor, int *steps) {
    for (; member && member->depth > ancestor->depth && *steps < MAX_STEPS; ++*steps)
        member = member->parent;
    return member == ancestor;
}

static bool precedes_enqueue(const struct member *child, const struct segment *by, stamp access) {
    return child->enqueuer == by && (child->flags == WAIT_WORK_GROUP || access < child->enqueuers_barrier ||
                                     (item_of(access) == item_of(child->enqueued_at) && time_of(access) <= child->enqueued_at));
}

// Searches backwards through the launches whose starts come before this one's.
bool precedes_launch(struct checked_group *group, const struct segment *by, stamp access) {
    const struct member *sought = by->member, *pending[MAX_STEPS] = {group->member};
    int count = 1, steps = 0;
    for (int next = 0; next < count && sought != group->predecessor; next++) {
        const struct member *member = pending[next];
        bool is_found = member->parent == sought && member->flags == WAIT_KERNEL;
        if (member->parent == sought && !is_found && precedes_enqueue(member, by, access))
            return true;
        for (uint32_t i = 0; i <= member->wait_count && !is_found; i++) {
            const struct member *earlier = i < member->wait_count ? member->waits[i] : member->parent;
            is_found = (i < member->wait_count && is_within(sought, earlier, &steps)) || ++steps >= MAX_STEPS;
            stamp started_at = earlier ? load_relaxed(&earlier->started_at) : 0; // a marker never starts
            if (!is_found && earlier && earlier != sought && (!started_at || started_at > load_relaxed(&sought->started_at)))
                pending[count++] = earlier;
        }
        if (is_found)
            group->predecessor = sought;
    }
    return sought == group->predecessor;
}
