// Each seat's ready launches. The seat takes the newest, which keeps a tree of launches small and
// warm in the cache; thieves take the oldest, which tend to have the most work below them.
#include "launch.h"

// The victim waits while a thief walks over this many launches.
enum { MAX_STOLEN = 32 };

// Fetches the two cache lines of a small record.
static void prefetch(const struct link *launch) {
    __builtin_prefetch(launch, 1);
    __builtin_prefetch((const char *)launch + SMALLEST_CELL_BYTES / 2, 1);
}

static void unlock_deque(struct brood_seat *seat) {
    store_relaxed(&seat->ready_count, seat->ready.count);
    spin_unlock(&seat->lock);
}

void deque_push(struct brood_seat *seat, struct list *launches) {
    spin_lock(&seat->lock);
    list_append(&seat->ready, launches);
    unlock_deque(seat);
}

void deque_push_oldest(struct brood_seat *seat, struct launch *launch) {
    spin_lock(&seat->lock);
    list_push_front(&seat->ready, &launch->link);
    unlock_deque(seat);
}

struct launch *deque_pop_newest(struct brood_seat *seat) {
    if (load_relaxed(&seat->ready_count) == 0)
        return NULL;
    spin_lock(&seat->lock);
    struct launch *launch = list_pop_back(&seat->ready);
    if (seat->ready.count > 0)
        prefetch(seat->ready.back);
    unlock_deque(seat);
    return launch;
}

struct launch *deque_pop_oldest(struct brood_seat *seat) {
    spin_lock(&seat->lock);
    struct launch *launch = list_pop_front(&seat->ready);
    unlock_deque(seat);
    return launch;
}

static struct list take_oldest_half(struct brood_seat *victim) {
    spin_lock(&victim->lock);
    struct list taken = {
        .front = victim->ready.front,
        .count = smaller((victim->ready.count + 1) / 2, MAX_STOLEN),
    };
    for (size_t i = 0; i < taken.count; i++) {
        taken.back = list_pop_front(&victim->ready);
        prefetch(taken.back);
    }
    unlock_deque(victim);
    return taken;
}

struct launch *deque_steal(struct brood_seat *thief) {
    struct brood_pool *pool = thief->pool;
    for (uint32_t i = 1, index = thief->index; i < pool->size; i++) {
        if (++index == pool->size)
            index = 0;
        struct brood_seat *victim = &pool->seats[index];
        if (load_relaxed(&victim->ready_count) == 0)
            continue;
        struct list taken = take_oldest_half(victim);
        struct launch *launch = list_pop_back(&taken);
        if (taken.count > 0)
            deque_push(thief, &taken);
        if (launch)
            return launch;
    }
    return NULL;
}

void seat_make_ready(struct brood_seat *seat, struct list *launches) {
    if (launches->count == 0)
        return;
    if (seat->next)
        list_push_front(launches, &seat->next->link);
    seat->next = list_pop_back(launches);
    if (launches->count > 0) {
        deque_push(seat, launches);
        pool_announce(seat->pool);
    }
}

void seat_share_next(struct brood_seat *seat) {
    if (!seat->next)
        return;
    struct list next = list_of(&seat->next->link);
    seat->next = NULL;
    deque_push(seat, &next);
    pool_announce(seat->pool);
}
