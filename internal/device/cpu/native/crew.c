// How the groups of one launch are shared out, and what becomes of the children that they hold.
#include <stdlib.h>

#include "activation.h"

enum {
    // How many groups of a launch may wait at once, beyond one for each seat.
    EXTRA_WAITING_GROUPS = 8,
    // A claim takes this part of a seat's fair share of what is left.
    CHUNKS_PER_SHARE = 4,
    // A seat looks no further than this for a crew that it may run.
    MAX_DECLINED_CREWS = 16,
    BRIEF_NS = 20 * 1000,
};

static void divide_groups(struct crew *crew) {
    uint64_t each = crew->group_count / crew->part_count, longer = crew->group_count % crew->part_count, start = 0;
    for (uint32_t i = 0; i < crew->part_count; i++) {
        atomic_init(&crew->parts[i].next_group, start);
        crew->parts[i].end = start += each + (i < longer);
    }
}

struct crew *crew_create(struct brood_pool *pool, struct launch *launch, bool expects_all) {
    lengthen_groups(pool, launch);
    bool waits = launch->kernel->flags & BROOD_KERNEL_WAITS;
    uint64_t groups = count_groups(launch), parts = 1;
    // Users like to find packets and printed lines roughly in the order of the ids.
    if (expects_all && !waits && !(launch->kernel->flags & BROOD_KERNEL_USES_CONTEXT))
        parts = smaller(groups, pool->size);
    // Aligned by hand, since aligned_alloc bypasses the allocator's per-thread cache.
    char *memory = malloc(sizeof(struct crew) + parts * sizeof(struct part) + _Alignof(struct crew));
    if (!memory)
        return NULL;
    struct crew *crew = (struct crew *)round_up((uintptr_t)memory + 1, _Alignof(struct crew));
    ((void **)crew)[-1] = memory;

    crew->launch = launch;
    crew->group_count = groups;
    crew->part_count = parts;
    divide_groups(crew);
    crew->limit = smaller(crew->group_count, pool->size + (waits ? EXTRA_WAITING_GROUPS : 0));
    uint64_t frame_bytes = frame_bytes_of(launch);
    if (unlikely(frame_bytes * crew->limit > pool->max_frame_bytes) && !waits)
        crew->limit = larger(pool->max_frame_bytes / frame_bytes, 1);
    crew->brief = crew->shared = false;
    atomic_init(&crew->faulted, false);
    crew->joined = crew->left = crew->used_shares = 0;
    atomic_init(&crew->open, false);
    atomic_init(&crew->lock, false);
    return crew;
}

static void crew_free(struct crew *crew) { free(((void **)crew)[-1]); }

bool crew_has_groups(const struct crew *crew) {
    for (uint32_t i = 0; i < crew->part_count; i++)
        if (load_relaxed(&crew->parts[i].next_group) < crew->parts[i].end)
            return true;
    return false;
}

void crew_open(struct brood_pool *pool, struct crew *crew) {
    list_push_back(&pool->open, &crew->link);
    store_relaxed(&pool->open_count, pool->open.count);
    store_relaxed(&crew->open, true);
}

// The caller holds the pool's lock.
static void crew_close(struct brood_pool *pool, struct crew *crew) {
    list_remove(&pool->open, &crew->link);
    store_relaxed(&pool->open_count, pool->open.count);
    store_release(&crew->open, false);
}

void crew_share(struct brood_pool *pool, struct crew *crew) {
    crew->shared = true;
    crew->brief = false;
    if (crew->limit == 1 || !crew_has_groups(crew))
        return;
    spin_lock(&pool->lock);
    crew_open(pool, crew);
    spin_unlock(&pool->lock);
    pool_announce(pool);
}

static bool passes(const struct crew *crew, enum crew_filter filter) {
    if (filter == ANY_CREW || crew->joined == 0)
        return true;
    return filter == UNSTARTED_OR_NEVER_WAITING_CREW &&
           !(crew->launch->kernel->flags & BROOD_KERNEL_WAITS);
}

struct crew *crew_join(struct brood_seat *seat, enum crew_filter filter, unsigned *vacancies) {
    struct brood_pool *pool = seat->pool;
    if (load_relaxed(&pool->open_count) == 0)
        return NULL;
    spin_lock(&pool->lock);
    struct crew *crew = NULL;
    struct link *link = pool->open.front;
    unsigned declined = 0;
    for (size_t i = 0; i < pool->open.count && !crew && declined < MAX_DECLINED_CREWS; i++, link = link->next) {
        struct crew *open = (struct crew *)link;
        if (!passes(open, filter))
            continue;
        if (seat_may_run(seat, open->launch))
            crew = open;
        else
            declined++;
    }
    seat->has_declined |= declined > 0 && !crew;
    *vacancies = 0;
    if (crew) {
        if (crew->joined++ == 0) {
            note_start(crew->launch);
            crew->alone_until = crew->launch->scope->started + BRIEF_NS;
        }
        *vacancies = crew->brief ? 0 : crew->limit - crew->joined;
        if (*vacancies == 0)
            crew_close(pool, crew);
    }
    spin_unlock(&pool->lock);
    return crew;
}

static void close_if_open(struct brood_pool *pool, struct crew *crew) {
    if (!load_acquire(&crew->open))
        return;
    spin_lock(&pool->lock);
    if (load_relaxed(&crew->open))
        crew_close(pool, crew);
    spin_unlock(&pool->lock);
}

static uint64_t claim_in_part(struct brood_pool *pool, struct crew *crew, struct part *part, uint64_t most,
                              uint64_t *first) {
    uint64_t next = load_relaxed(&part->next_group), sharers = crew->part_count > 1 ? 1 : pool->size;
    if (next >= part->end)
        return 0;
    uint64_t size = crew->brief ? part->end : (part->end - next) / (sharers * CHUNKS_PER_SHARE);
    size = larger(smaller(size, most), 1);
    *first = atomic_fetch_add_explicit(&part->next_group, size, memory_order_relaxed);
    if (*first >= part->end)
        return 0;
    if (size < part->end - *first)
        return size;
    if (crew->part_count == 1)
        close_if_open(pool, crew);
    return part->end - *first;
}

uint64_t crew_claim(struct brood_pool *pool, struct activation *activation, uint64_t *first) {
    struct crew *crew = activation->crew;
    for (; activation->parts_left > 0; activation->parts_left--) {
        uint64_t count = claim_in_part(pool, crew, &crew->parts[activation->part], activation->chunk_limit, first);
        if (count > 0)
            return count;
        if (++activation->part == crew->part_count)
            activation->part = 0;
    }
    return 0;
}

// Leaves only the launches whose events are complete, so that thieves do not fetch the others.
static void hand_waiters_to_events(struct brood_seat *seat, struct list *launches) {
    struct list ready = {0};
    for (struct launch *launch; (launch = list_pop_back(launches));)
        if (await_events(seat, launch))
            list_push_front(&ready, &launch->link);
    *launches = ready;
}

void release_for_now(struct brood_seat *seat, struct brood_seat *home, struct held *held) {
    if (held->have_wait_lists)
        hand_waiters_to_events(seat, &held->for_now);
    if (home == seat) {
        seat_make_ready(seat, &held->for_now);
    } else if (held->for_now.count > 0) {
        deque_push(home, &held->for_now);
        pool_announce(seat->pool);
    }
}

static void doom_each(struct list *launches) {
    struct link *link = launches->front;
    for (size_t i = 0; i < launches->count; i++, link = link->next)
        ((struct launch *)link)->doom = BROOD_FAULTED;
}

void doom_held(struct held *held) {
    doom_each(&held->for_now);
    doom_each(&held->until_end);
}

void release_all(struct brood_seat *seat, struct brood_seat *home, struct held *held) {
    list_prepend(&held->for_now, &held->until_end);
    release_for_now(seat, home, held);
    held->have_wait_lists = false;
}

// The caller holds the crew's lock.
static void deposit(struct crew *crew, struct brood_seat *seat, struct held *held) {
    unsigned index = seat->index % CREW_SHARES;
    struct share *share = &crew->shares[index];
    if (!(crew->used_shares & 1u << index))
        *share = (struct share){.seat = seat};
    crew->used_shares |= 1u << index;
    list_prepend(&share->held.until_end, &held->until_end);
    list_prepend(&share->held.for_now, &held->for_now);
    share->held.have_wait_lists |= held->have_wait_lists;
    held->have_wait_lists = false;
}

void crew_collect_for_now(struct crew *crew, struct held *held) {
    spin_lock(&crew->lock);
    for (uint32_t used = crew->used_shares; used; used &= used - 1) {
        struct held *share = &crew->shares[__builtin_ctz(used)].held;
        list_append(&held->for_now, &share->for_now);
        held->have_wait_lists |= share->have_wait_lists;
    }
    spin_unlock(&crew->lock);
}

void crew_leave(struct brood_seat *seat, struct crew *crew, struct held *held) {
    for (struct part *part = crew->parts; part < crew->parts + crew->part_count; part++)
        if (load_relaxed(&part->next_group) < part->end)
            store_relaxed(&part->next_group, part->end);
    close_if_open(seat->pool, crew);

    spin_lock(&crew->lock);
    if (held->for_now.count + held->until_end.count > 0)
        deposit(crew, seat, held);
    bool last = ++crew->left == crew->joined;
    spin_unlock(&crew->lock);
    if (!last)
        return;

    struct launch *launch = crew->launch;
    if (launch == launch->scope->root->launch)
        launch->scope->root->outcome.seats = crew->joined;
    for (uint32_t used = crew->used_shares; used; used &= used - 1) {
        struct share *share = &crew->shares[__builtin_ctz(used)];
        if (unlikely(load_relaxed(&crew->faulted)))
            doom_held(&share->held);
        release_all(seat, share->seat, &share->held);
    }
    crew_free(crew);
    scope_end_launch(seat, launch);
}
