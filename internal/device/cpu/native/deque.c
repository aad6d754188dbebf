// Each worker slot's ready launches. The slot takes the newest, which keeps a tree of launches small and
// warm in the cache; thieves take the oldest, which tend to have the most work below them.
#include "launch.h"

// The victim waits while a thief walks over this many launches.
enum { MAX_STOLEN = 32 };

// Fetches the two cache lines of a small record.
static void prefetch(const struct link *launch) {
    __builtin_prefetch(launch, 1);
    __builtin_prefetch((const char *)launch + MIN_CELL_BYTES / 2, 1);
}

static void unlock_deque(struct brood_worker_slot *slot) {
    store_relaxed(&slot->ready_count, slot->ready.count);
    spin_unlock(&slot->lock);
}

void deque_push(struct brood_worker_slot *slot, struct list *launches) {
    spin_lock(&slot->lock);
    list_append(&slot->ready, launches);
    unlock_deque(slot);
}

void deque_push_oldest(struct brood_worker_slot *slot, struct launch *launch) {
    spin_lock(&slot->lock);
    list_push_front(&slot->ready, &launch->link);
    unlock_deque(slot);
}

struct launch *deque_pop_newest(struct brood_worker_slot *slot) {
    if (load_relaxed(&slot->ready_count) == 0)
        return NULL;
    spin_lock(&slot->lock);
    struct launch *launch = list_pop_back(&slot->ready);
    if (slot->ready.count > 0)
        prefetch(slot->ready.back);
    unlock_deque(slot);
    return launch;
}

struct launch *deque_pop_oldest(struct brood_worker_slot *slot) {
    spin_lock(&slot->lock);
    struct launch *launch = list_pop_front(&slot->ready);
    unlock_deque(slot);
    return launch;
}

static struct list take_oldest_half(struct brood_worker_slot *victim) {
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

struct launch *deque_steal(struct brood_worker_slot *thief) {
    struct brood_pool *pool = thief->pool;
    for (uint32_t i = 1, index = thief->index; i < pool->size; i++) {
        if (++index == pool->size)
            index = 0;
        struct brood_worker_slot *victim = &pool->slots[index];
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

void slot_make_ready(struct brood_worker_slot *slot, struct list *launches) {
    if (launches->count == 0)
        return;
    if (slot->next)
        list_push_front(launches, &slot->next->link);
    slot->next = list_pop_back(launches);
    if (launches->count > 0) {
        deque_push(slot, launches);
        pool_announce(slot->pool);
    }
}

void slot_share_next(struct brood_worker_slot *slot) {
    if (!slot->next)
        return;
    struct list next = list_of(&slot->next->link);
    slot->next = NULL;
    deque_push(slot, &next);
    pool_announce(slot->pool);
}
