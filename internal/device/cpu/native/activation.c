// Runs work-groups, as abi/kernel.h describes.
#include <stdlib.h>

#include "bundle.h"
#include "check_calls.h"
#include "stage.h"

enum {
    MAX_SPARE_ACTIVATIONS = 16,
    // A group that has waited this often may be waiting for a child.
    STALLS_BEFORE_RELEASE = 64,
};

static void activation_free(struct activation *activation) {
    brood_deallocate(activation->frame);
    free(activation->accounts.all);
    free_checked_group(activation->group.checker);
    free(activation);
}

void free_spare_activations(struct brood_worker_slot *slot, uint64_t frame_bytes) {
    for (size_t i = slot->spare.count; i > 0; i--) {
        struct activation *activation = list_pop_front(&slot->spare);
        if (activation->frame_capacity > frame_bytes)
            activation_free(activation);
        else
            list_push_back(&slot->spare, &activation->link);
    }
}

void activation_recycle(struct brood_worker_slot *slot, struct activation *activation) {
    if (slot->spare.count < MAX_SPARE_ACTIVATIONS)
        list_push_back(&slot->spare, &activation->link);
    else
        activation_free(activation);
}

static struct activation *activation_with_frame(struct brood_worker_slot *slot, uint64_t frame_bytes) {
    struct activation *activation = list_pop_back(&slot->spare);
    if (unlikely(!activation)) {
        activation = calloc(1, sizeof *activation);
        if (!activation)
            return NULL;
        activation->group.context = &activation->context;
    }
    if (unlikely(frame_bytes >= activation->frame_capacity)) {
        brood_deallocate(activation->frame);
        activation->frame_capacity = round_up(frame_bytes + 1, MIN_FRAME_BYTES);
        activation->frame = frame_bytes <= slot->pool->max_frame_bytes
                                ? brood_allocate(activation->frame_capacity)
                                : (struct brood_allocation){0};
        if (!activation->frame.start) {
            activation_free(activation);
            return NULL;
        }
    }
    return activation;
}

struct activation *activation_create(struct brood_worker_slot *slot, struct launch *launch, uint64_t frame_bytes) {
    struct activation *activation = activation_with_frame(slot, frame_bytes);
    if (unlikely(!activation)) {
        if (scope_fail(launch, BROOD_NO_MEMORY, NULL))
            launch->scope->root->outcome.frame_bytes = frame_bytes;
        return NULL;
    }
    activation->group.frame_bytes = frame_bytes;
    activation->group.resume = 0;
    activation->launch = launch;
    activation->root = launch->scope->root;
    activation->relief = NOTHING_RELEASED;
    activation->context.default_queue = activation->root->default_queue;
    return activation;
}

static inline void move_to(struct activation *activation, int d, uint64_t id) {
    struct brood_group *group = &activation->group;
    group->group_id[d] = id;
    group->local_size[d] =
        id + 1 == group->num_groups[d] ? activation->edge_size[d] : group->enqueued_local_size[d];
}

static inline void move_to_next_group(struct activation *activation) {
    struct brood_group *group = &activation->group;
    for (int d = 0; d < 3; d++) {
        uint64_t id = group->group_id[d] + 1;
        if (id < group->num_groups[d]) {
            move_to(activation, d, id);
            return;
        }
        move_to(activation, d, 0);
    }
}

// Tells whether a team that has run alone so far would now gain from company.
static bool should_share(struct brood_worker_slot *slot, struct team *team) {
    if (team->brief)
        return team_has_groups(team) && now_ns() > team->alone_until;
    return others_lack_work(slot);
}

// Leaves the rest of a child's groups to a team. Without memory for that, the activation keeps them.
OUT_OF_LINE void form_team(struct brood_worker_slot *slot, struct activation *activation) {
    struct team *team = team_create(slot->pool, activation->launch, false);
    if (!team)
        return;
    team->joined = 1;
    store_relaxed(&team->parts[0].next_group, team->group_count - activation->groups_left);
    enter_team(slot, activation, team);
}

static bool claim_chunk(struct brood_worker_slot *slot, struct activation *activation) {
    struct team *team = activation->team;
    uint64_t index;
    activation->groups_left = team_claim(slot->pool, activation, &index);
    if (activation->groups_left == 0)
        return false;
    // A group that waits for another of its chunk would never end. But a stage reserves packets for a whole chunk.
    bool may_wait_for_next = activation->launch->kernel->flags & BROOD_KERNEL_WAITS && !activation->is_stage;
    if (activation->chunk_limit < team->group_count && !may_wait_for_next)
        activation->chunk_limit *= team->brief ? 4 : 2;
    if (!team->shared && (index > 0 || !team->brief) && should_share(slot, team))
        team_share(slot->pool, team);
    if (team->shared)
        slot_find_core(slot);

    const uint64_t *counts = activation->group.num_groups;
    for (int d = 0; d < 3; d++) {
        bool last = index < counts[d];
        move_to(activation, d, last ? index : index % counts[d]);
        index = last ? 0 : index / counts[d];
    }
    return true;
}

// Code that streams has non-temporal stores in a large launch, and no release orders those.
static inline void fence_stores(const struct activation *activation __attribute__((unused))) {
#ifdef __x86_64__
    if (activation->team && activation->code->flags & BROOD_KERNEL_IGNORES_GROUPS)
        __builtin_ia32_sfence();
#endif
}

OUT_OF_LINE void park(struct brood_worker_slot *slot, struct activation *activation) {
    fence_stores(activation);
    if (activation->team && !activation->team->shared)
        team_share(slot->pool, activation->team);
    if (!activation->is_stage)
        end_leases(activation);
    activation->stage.is_plain = activation->is_stage && activation->groups_left > 0 && !activation->overloaded &&
                                 !(activation->launch->kernel->flags & BROOD_KERNEL_FLUSHES_DENORMALS);
    slot_park(slot, activation);
}

static inline void finish(struct brood_worker_slot *slot, struct activation *activation) {
    if (unlikely(activation->launch->kernel->flags & BROOD_KERNEL_USES_PIPES))
        end_using_pipes(slot, activation);
    close_bundles(activation, ANY_FLAGS);
    fence_stores(activation);
    if (activation->team) {
        team_leave(slot, activation->team, &activation->held);
    } else {
        if (activation->held.for_now.count + activation->held.until_end.count > 0)
            release_all(slot, slot, &activation->held);
        scope_end_launch(slot, activation->launch);
    }
    activation_recycle(slot, activation);
}

// Tells whether a stage has left, between two chunks, a team that may no longer need it.
OUT_OF_LINE bool retire(struct brood_worker_slot *slot, struct activation *activation) {
    struct team *team = activation->team;
    if (load_relaxed(&team->members) == 1) {
        // A lease is safe now: with long groups, the team would have grown.
        activation->may_lease |= !activation->keeps_order && activation->shared_calls > 0;
        return false;
    }
    if (!activation->stage.has_waited || is_in_tenure(&team->tenure, now_ns()))
        return false;
    end_using_pipes(slot, activation);
    close_bundles(activation, ANY_FLAGS);
    if (!team_retire(slot, team, &activation->held)) {
        begin_using_pipes(slot, activation);
        slot_set_turn(slot, activation);
        return false;
    }
    activation_recycle(slot, activation);
    return true;
}

void abandon_faulted(struct brood_worker_slot *slot) {
    struct activation *activation = slot->running;
    slot->running = NULL;
    settle_batches(activation);
    slot->fault.frame = (uintptr_t)activation->frame.start;
    slot->fault.frame_end = slot->fault.frame + activation->frame_capacity;
    if (scope_fail(activation->launch, BROOD_FAULTED, activation->group.group_id))
        activation->launch->scope->root->outcome.fault = slot->fault;
    if (is_bundle(activation->launch)) {
        abandon_faulted_in_bundle(slot, activation);
        return;
    }
    // The children would build on work that is not done, and the last may lack its captures.
    close_bundles(activation, ANY_FLAGS);
    list_prepend(&activation->held.for_now, &activation->held_for_group);
    cancel_held(&activation->held);
    if (activation->team)
        store_relaxed(&activation->team->faulted, true);
    finish(slot, activation);
}

OUT_OF_LINE void give_up(struct brood_worker_slot *slot, struct activation *activation) {
    settle_batches(activation);
    scope_fail(activation->launch, load_relaxed(&activation->root->cancelled) ? BROOD_CANCELLED : BROOD_EVENT_FAILED, NULL);
    close_bundles(activation, ANY_FLAGS);
    list_prepend(&activation->held.for_now, &activation->held_for_group);
    finish(slot, activation);
}

// Tells whether the group has made progress.
OUT_OF_LINE bool stall(struct brood_worker_slot *slot, struct activation *activation, enum brood_group_status status) {
    if (has_given_up(activation->root)) {
        give_up(slot, activation);
        return true;
    }
    close_bundles(activation, 1 << NO_WAIT); // it may be waiting for one of them
    // A turn that follows skipped rounds stands for them too.
    uint64_t turns = activation->is_stage ? larger(activation->stage.rounds_skipped, 1) : 1;
    bool fruitless = activation->stalls > 0 && !activation->context.progressed;
    note_stall(activation, status);
    activation->stalls += turns - 1;
    activation->stage.has_waited = true;
    activation->fruitless_stalls = fruitless ? activation->fruitless_stalls + turns : 0;
    if (activation->stalls % STALLS_BEFORE_RELEASE < turns) {
        if (activation->team)
            team_collect_for_now(activation->team, &activation->held);
        release_for_now(slot, slot, &activation->held);
    }
    bool needs_more_groups = (fruitless && activation->fruitless_stalls % STALLS_BEFORE_MORE_GROUPS < turns) ||
                             activation->stalls % BUSY_STALLS_BEFORE_MORE_GROUPS < turns;
    struct team *team = activation->team;
    bool grows = needs_more_groups && activation->is_stage && team && team_grow(team);
    slot->needs_more_groups |= needs_more_groups && !activation->is_stage;
    park(slot, activation);
    if (grows)
        join_as_stage(slot, team);
    return !fruitless;
}

ALWAYS_INLINE enum fate follow_group(struct brood_worker_slot *slot, struct activation *activation, enum brood_group_status status) {
    if (unlikely(status != BROOD_GROUP_DONE)) {
        if (status != BROOD_GROUP_DIVERGED)
            return stall(slot, activation, status) ? LEFT_WITH_PROGRESS : LEFT_IN_VAIN;
        scope_fail(activation->launch, BROOD_DIVERGED, activation->group.group_id);
        settle_batches(activation); // its items may have missed their calls
    }
    close_bundles(activation, 1 << WAIT_WORK_GROUP);
    list_prepend(&activation->held.for_now, &activation->held_for_group);
    if (unlikely(activation->stalls > 0)) {
        activation->stalls = activation->group.gives_way = 0;
        activation->stage.status = BROOD_GROUP_WAITING;
    }
    activation->group.resume = 0;
    if (--activation->groups_left > 0)
        move_to_next_group(activation);
    if (!activation->team && activation->groups_left > 1 && slot != &slot->pool->guest.slot && others_lack_work(slot))
        form_team(slot, activation);
    if (unlikely(holds_too_many(slot, activation)) && activation->team) {
        release_for_now(slot, slot, &activation->held);
        activation->overloaded = true;
        park(slot, activation);
        return LEFT_WITH_PROGRESS;
    }
    return GOES_ON;
}

// Tells whether the activation has another chunk to run now.
ALWAYS_INLINE bool turn_to_next_chunk(struct brood_worker_slot *slot, struct activation *activation) {
    settle_batches(activation);
    if (unlikely(activation->is_stage) && activation->team && retire(slot, activation))
        return false;
    if (!activation->team || !claim_chunk(slot, activation)) {
        finish(slot, activation);
        return false;
    }
    if (unlikely(helper_should_look_up(slot))) {
        park(slot, activation);
        return false;
    }
    return true;
}

// Tells whether the activation has a group to run now.
ALWAYS_INLINE bool turn_to_group(struct brood_worker_slot *slot, struct activation *activation) {
    if (activation->groups_left == 0 && !turn_to_next_chunk(slot, activation))
        return false;
    if (unlikely(load_relaxed(&activation->root->is_replaced)))
        change_over(slot, activation);
    bool is_cancelled = load_relaxed(&activation->root->cancelled);
    if (unlikely(is_cancelled))
        give_up(slot, activation);
    return !is_cancelled;
}

static inline bool run_chunks(struct brood_worker_slot *slot, struct activation *activation) {
    for (bool progress = false; turn_to_group(slot, activation); progress = true) {
        enum fate fate = follow_group(slot, activation, run_group(slot, activation));
        if (fate != GOES_ON)
            return progress || fate == LEFT_WITH_PROGRESS;
    }
    return true;
}

bool activation_run(struct brood_worker_slot *slot, struct activation *activation) {
    activation->slot = slot;
    activation->overloaded = false;
    bool flushes = activation->launch->kernel->flags & BROOD_KERNEL_FLUSHES_DENORMALS;
    if (unlikely(flushes))
        set_flushing_denormals(true);
    bool progress = run_chunks(slot, activation);
    if (unlikely(flushes))
        set_flushing_denormals(false);
    return progress;
}

enum fate activation_go_on(struct brood_worker_slot *slot, struct activation *activation, enum brood_group_status status) {
    enum fate fate = follow_group(slot, activation, status);
    return fate == GOES_ON && !turn_to_group(slot, activation) ? LEFT_WITH_PROGRESS : fate;
}
