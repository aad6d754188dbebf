// How the groups of one launch are shared out, and what becomes of the children that they hold.
#include <stdlib.h>

#include "stage.h"

enum {
    // How many groups of a launch may wait at once, beyond one for each worker slot.
    EXTRA_WAITING_GROUPS = 8,
    // A claim takes this part of a slot's fair share of what is left.
    CHUNKS_PER_SHARE = 4,
    // A slot looks no further than this for a team that it may run.
    MAX_DECLINED_TEAMS = 16,
    BRIEF_NS = 20 * 1000,
};

static void divide_groups(struct team *team) {
    uint64_t each = team->group_count / team->part_count, longer = team->group_count % team->part_count, start = 0;
    for (uint32_t i = 0; i < team->part_count; i++) {
        atomic_init(&team->parts[i].next_group, start);
        team->parts[i].end = start += each + (i < longer);
    }
}

struct team *team_create(struct brood_pool *pool, struct launch *launch, bool expects_all) {
    bool waits = launch->kernel->flags & BROOD_KERNEL_WAITS;
    uint64_t groups = count_groups(launch), parts = 1;
    // Users like to find packets and printed lines roughly in the order of the ids.
    if (expects_all && !waits && !(launch->kernel->flags & BROOD_KERNEL_USES_CONTEXT))
        parts = smaller(groups, pool->size);
    // Aligned by hand, since aligned_alloc bypasses the allocator's per-thread cache.
    char *memory = malloc(sizeof(struct team) + parts * sizeof(struct part) + _Alignof(struct team));
    if (!memory)
        return NULL;
    struct team *team = (struct team *)round_up((uintptr_t)memory + 1, _Alignof(struct team));
    ((void **)team)[-1] = memory;

    team->launch = launch;
    team->group_count = groups;
    team->part_count = parts;
    divide_groups(team);
    team->limit = smaller(team->group_count, pool->size + (waits ? EXTRA_WAITING_GROUPS : 0));
    uint64_t frame_bytes = frame_bytes_of(launch);
    if (unlikely(frame_bytes * team->limit > pool->max_frame_bytes) && !waits)
        team->limit = larger(pool->max_frame_bytes / frame_bytes, 1);
    if (launch->kernel->flags & BROOD_KERNEL_ORDERS_PIPES)
        team->limit = 1;
    team->max_members = team->limit;
    if (is_stage_kernel(launch->kernel))
        team->limit = 1;
    atomic_init(&team->members, 1);
    team->tenure = (struct tenure){0};
    team->brief = team->shared = false;
    atomic_init(&team->faulted, false);
    team->joined = team->left = team->used_shares = 0;
    atomic_init(&team->open, false);
    atomic_init(&team->lock, false);
    return team;
}

static void team_free(struct team *team) { free(((void **)team)[-1]); }

bool team_has_groups(const struct team *team) {
    for (uint32_t i = 0; i < team->part_count; i++)
        if (load_relaxed(&team->parts[i].next_group) < team->parts[i].end)
            return true;
    return false;
}

void team_open(struct brood_pool *pool, struct team *team) {
    list_push_back(&pool->open, &team->link);
    store_relaxed(&pool->open_count, pool->open.count);
    store_relaxed(&team->open, true);
}

// The caller holds the pool's lock.
static void team_close(struct brood_pool *pool, struct team *team) {
    list_remove(&pool->open, &team->link);
    store_relaxed(&pool->open_count, pool->open.count);
    store_release(&team->open, false);
}

void team_share(struct brood_pool *pool, struct team *team) {
    team->shared = true;
    team->brief = false;
    if (team->limit == 1 || !team_has_groups(team))
        return;
    spin_lock(&pool->lock);
    team_open(pool, team);
    spin_unlock(&pool->lock);
    pool_announce(pool);
}

static bool passes(const struct team *team, enum team_filter filter) {
    if (filter == ANY_TEAM || team->joined == 0)
        return true;
    return filter == UNSTARTED_OR_NEVER_WAITING_TEAM &&
           !(team->launch->kernel->flags & BROOD_KERNEL_WAITS);
}

struct team *team_join(struct brood_worker_slot *slot, enum team_filter filter, unsigned *vacancies) {
    struct brood_pool *pool = slot->pool;
    if (load_relaxed(&pool->open_count) == 0)
        return NULL;
    spin_lock(&pool->lock);
    struct team *team = NULL;
    struct link *link = pool->open.front;
    unsigned declined = 0;
    for (size_t i = 0; i < pool->open.count && !team && declined < MAX_DECLINED_TEAMS; i++, link = link->next) {
        struct team *open = (struct team *)link;
        if (!passes(open, filter))
            continue;
        if (slot_may_run(slot, open->launch))
            team = open;
        else
            declined++;
    }
    slot->has_declined |= declined > 0 && !team;
    *vacancies = 0;
    if (team) {
        if (team->joined++ == 0) {
            note_start(team->launch);
            team->alone_until = team->launch->scope->started + BRIEF_NS;
        }
        *vacancies = team->brief ? 0 : team->limit - team->joined;
        if (*vacancies == 0)
            team_close(pool, team);
    }
    spin_unlock(&pool->lock);
    return team;
}

static void close_if_open(struct brood_pool *pool, struct team *team) {
    if (!load_acquire(&team->open))
        return;
    spin_lock(&pool->lock);
    if (load_relaxed(&team->open))
        team_close(pool, team);
    spin_unlock(&pool->lock);
}

static uint64_t claim_in_part(struct brood_pool *pool, struct team *team, struct part *part, uint64_t max_count,
                              uint64_t *first) {
    uint64_t next = load_relaxed(&part->next_group), sharers = team->part_count > 1 ? 1 : pool->size;
    if (next >= part->end)
        return 0;
    uint64_t size = team->brief ? part->end : (part->end - next) / (sharers * CHUNKS_PER_SHARE);
    size = larger(smaller(size, max_count), 1);
    if (team->shared)
        next = atomic_fetch_add_explicit(&part->next_group, size, memory_order_relaxed);
    else // which need not wait for the stores of the last group
        store_relaxed(&part->next_group, next + size);
    *first = next;
    if (*first >= part->end)
        return 0;
    if (size < part->end - *first)
        return size;
    if (team->part_count == 1)
        close_if_open(pool, team);
    return part->end - *first;
}

uint64_t team_claim(struct brood_pool *pool, struct activation *activation, uint64_t *first) {
    struct team *team = activation->team;
    for (; activation->parts_left > 0; activation->parts_left--) {
        uint64_t count = claim_in_part(pool, team, &team->parts[activation->part], activation->chunk_limit, first);
        if (count > 0)
            return count;
        if (++activation->part == team->part_count)
            activation->part = 0;
    }
    return 0;
}

// Leaves only the launches whose events are complete, so that thieves do not fetch the others.
static void hand_waiters_to_events(struct brood_worker_slot *slot, struct list *launches) {
    struct list ready = {0};
    for (struct launch *launch; (launch = list_pop_back(launches));) {
        for (struct launch *last = launch; launches->count > 0 && chain_launches(last, (struct launch *)launches->back);)
            last = list_pop_back(launches);
        if (await_events(slot, launch))
            list_push_front(&ready, &launch->link);
    }
    *launches = ready;
}

void release_for_now(struct brood_worker_slot *slot, struct brood_worker_slot *home, struct held *held) {
    held->extra_cells = 0;
    if (held->have_wait_lists)
        hand_waiters_to_events(slot, &held->for_now);
    if (home == slot) {
        slot_make_ready(slot, &held->for_now);
    } else if (held->for_now.count > 0) {
        deque_push(home, &held->for_now);
        pool_announce(slot->pool);
    }
}

static void cancel_each(struct list *launches) {
    struct link *link = launches->front;
    for (size_t i = 0; i < launches->count; i++, link = link->next)
        ((struct launch *)link)->cancellation = BROOD_FAULTED;
}

void cancel_held(struct held *held) {
    cancel_each(&held->for_now);
    cancel_each(&held->until_end);
}

void release_all(struct brood_worker_slot *slot, struct brood_worker_slot *home, struct held *held) {
    list_prepend(&held->for_now, &held->until_end);
    release_for_now(slot, home, held);
    held->have_wait_lists = false;
}

// The caller holds the team's lock.
static void deposit(struct team *team, struct brood_worker_slot *slot, struct held *held) {
    unsigned index = slot->index % TEAM_SHARES;
    struct share *share = &team->shares[index];
    if (!(team->used_shares & 1u << index))
        *share = (struct share){.slot = slot};
    team->used_shares |= 1u << index;
    list_prepend(&share->held.until_end, &held->until_end);
    list_prepend(&share->held.for_now, &held->for_now);
    share->held.have_wait_lists |= held->have_wait_lists;
    *held = (struct held){0};
}

bool team_can_grow(const struct team *team) { return load_relaxed(&team->members) < team->max_members && team_has_groups(team); }

bool team_grow(struct team *team) {
    spin_lock(&team->lock);
    bool grows = team_can_grow(team);
    team->joined += grows;
    team->members += grows;
    spin_unlock(&team->lock);
    if (grows)
        renew_tenure(&team->tenure, now_ns());
    return grows;
}

bool team_retire(struct brood_worker_slot *slot, struct team *team, struct held *held) {
    spin_lock(&team->lock);
    bool retires = team->joined - team->left > 1;
    if (retires)
        deposit(team, slot, held);
    team->joined -= retires;
    team->members -= retires;
    spin_unlock(&team->lock);
    return retires;
}

bool team_holds_for_now(struct team *team) {
    bool holds = false;
    spin_lock(&team->lock);
    for (uint32_t used = team->used_shares; used; used &= used - 1)
        holds |= team->shares[__builtin_ctz(used)].held.for_now.count > 0;
    spin_unlock(&team->lock);
    return holds;
}

void team_collect_for_now(struct team *team, struct held *held) {
    spin_lock(&team->lock);
    for (uint32_t used = team->used_shares; used; used &= used - 1) {
        struct held *share = &team->shares[__builtin_ctz(used)].held;
        list_append(&held->for_now, &share->for_now);
        held->have_wait_lists |= share->have_wait_lists;
    }
    spin_unlock(&team->lock);
}

void team_leave(struct brood_worker_slot *slot, struct team *team, struct held *held) {
    for (struct part *part = team->parts; part < team->parts + team->part_count; part++)
        if (load_relaxed(&part->next_group) < part->end)
            store_relaxed(&part->next_group, part->end);
    close_if_open(slot->pool, team);

    spin_lock(&team->lock);
    if (held->for_now.count + held->until_end.count > 0)
        deposit(team, slot, held);
    bool last = ++team->left == team->joined;
    spin_unlock(&team->lock);
    if (!last)
        return;

    struct launch *launch = team->launch;
    if (launch == launch->scope->root->launch)
        launch->scope->root->outcome.slots = team->joined;
    for (uint32_t used = team->used_shares; used; used &= used - 1) {
        struct share *share = &team->shares[__builtin_ctz(used)];
        if (unlikely(load_relaxed(&team->faulted)))
            cancel_held(&share->held);
        release_all(slot, share->slot, &share->held);
    }
    team_free(team);
    scope_end_launch(slot, launch);
}
