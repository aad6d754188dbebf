// Seats changing hands: workers that spin, sleep and wake, and helpers that sit in for them.
#include "pool.h"

#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "activation.h"
#include "fault.h"

enum {
    WORKER_SPIN_NS = 100 * 1000,
    HELPER_SPIN_NS = 10 * 1000,
    // After this long a spinner offers its core, which the thread it waits for may need.
    SPIN_BEFORE_YIELD_NS = 5 * 1000,
    LOOKS_BETWEEN_CLOCK_READS = 8,
    // A sleeping seat keeps no larger frame.
    KEPT_FRAME_BYTES = 16 << 20,
};

// The guest's comes last.
static struct brood_seat *any_seat(struct brood_pool *pool, uint32_t index) {
    return index < pool->size ? &pool->seats[index] : &pool->guest.seat;
}

static bool map_stacks(struct brood_pool *pool) {
    size_t each = STACK_GUARD_BYTES + STACK_BYTES;
    char *stacks = mmap(NULL, (pool->size + 1) * each, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stacks == MAP_FAILED)
        return false;
    pool->stacks = stacks;
    for (uint32_t i = 0; i <= pool->size; i++) {
        if (mprotect(stacks + i * each + STACK_GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) != 0)
            return false;
        any_seat(pool, i)->stack_top = any_seat(pool, i)->turn_top = stacks + (i + 1) * each;
    }
    return true;
}

struct brood_pool *brood_pool_create(uint32_t seats, uint32_t max_spinners, uint64_t max_frame_bytes) {
    size_t bytes = sizeof(struct brood_pool) + seats * sizeof(struct brood_seat);
    struct brood_pool *pool = aligned_alloc(_Alignof(struct brood_pool), bytes);
    if (!pool)
        return NULL;
    memset(pool, 0, bytes);
    pool->size = pool->asleep = seats;
    pool->max_spinners = max_spinners;
    pool->max_frame_bytes = max_frame_bytes;
    arena_init(&pool->arena, seats);
    pool->seats = (struct brood_seat *)(pool + 1);
    for (uint32_t i = 0; i <= seats; i++) {
        any_seat(pool, i)->pool = pool;
        any_seat(pool, i)->index = i;
        any_seat(pool, i)->core = NO_CORE;
    }
    if (!map_stacks(pool)) {
        brood_pool_free(pool);
        return NULL;
    }
    return pool;
}

void brood_pool_free(struct brood_pool *pool) {
    for (uint32_t i = 0; i <= pool->size; i++)
        free_spare_activations(any_seat(pool, i), 0);
    if (pool->stacks)
        munmap(pool->stacks, (size_t)(pool->size + 1) * (STACK_GUARD_BYTES + STACK_BYTES));
    arena_free(&pool->arena);
    free(pool);
}

static bool change_state(struct brood_seat *seat, unsigned from, unsigned to) {
    return load_relaxed(&seat->state) == from &&
           atomic_compare_exchange_strong(&seat->state, &from, to);
}

static void signal_worker(struct brood_seat *seat) {
    syscall(SYS_futex, &seat->state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

void brood_pool_close(struct brood_pool *pool) {
    for (uint32_t i = 0; i < pool->size; i++) {
        while (!change_state(&pool->seats[i], SEAT_ASLEEP, SEAT_CLOSED))
            sched_yield();
        signal_worker(&pool->seats[i]);
    }
}

// Turns a sleeping seat into a searching one. The caller holds the pool's lock.
static bool rouse(struct brood_seat *seat, enum seat_state state) {
    if (load_relaxed(&seat->state) != SEAT_ASLEEP)
        return false;
    seat->pool->searching++;
    seat->pool->asleep--;
    store_release(&seat->state, state);
    return true;
}

void pool_wake(struct brood_pool *pool, unsigned wanted) {
    for (unsigned tries = wanted; tries > 0 && pool->searching < wanted && pool->asleep > 0;
         tries--) {
        struct brood_seat *woken = NULL;
        spin_lock(&pool->lock);
        for (uint32_t i = 0; i < pool->size && !woken && pool->searching < wanted; i++)
            if (rouse(&pool->seats[i], SEAT_CHOSEN))
                woken = &pool->seats[i];
        spin_unlock(&pool->lock);
        if (!woken)
            return;
        sleeper_steer(pool, &woken->sleeper);
        woken->state = SEAT_WOKEN;
        signal_worker(woken);
    }
}

bool work_is_visible(struct brood_pool *pool) {
    if (pool->open_count > 0 || pool->offered_count > 0)
        return true;
    for (uint32_t i = 0; i < pool->size; i++)
        if (pool->seats[i].ready_count > 0)
            return true;
    return false;
}

static void start_searching(struct brood_seat *seat) {
    if (!seat->searching)
        seat->pool->searching++;
    seat->searching = true;
}

// Others have counted on this seat to find their work, so the last searcher passes that duty on.
void seat_stop_searching(struct brood_seat *seat) {
    struct brood_pool *pool = seat->pool;
    if (!seat->searching)
        return;
    seat->searching = false;
    if (--pool->searching == 0 && pool->asleep > 0 && work_is_visible(pool))
        pool_wake(pool, 1);
}

// Leaves a seat that is searching, and has nothing parked.
static void vacate(struct brood_seat *seat) {
    struct brood_pool *pool = seat->pool;
    free_spare_activations(seat, KEPT_FRAME_BYTES);
    seat_leave_core(seat);
    seat->lent = seat->has_declined = false;
    spin_lock(&pool->lock);
    pool->searching--;
    if (++pool->asleep == pool->size && pool->enqueuing_roots > 0 && !work_is_visible(pool)) {
        // Nothing runs and nothing can start, so no event will ever be set.
        struct list doomed = doom_all_waiters(&pool->arena);
        deque_push(seat, &doomed);
    }
    store_release(&seat->state, SEAT_ASLEEP);
    spin_unlock(&pool->lock);
    if (work_is_visible(pool))
        pool_wake(pool, 1);
}

// Returns false if the pool has closed.
static bool sleep_until_woken(struct brood_seat *seat) {
    for (;;) {
        unsigned state = seat->state;
        bool has_seat = change_state(seat, SEAT_WOKEN, SEAT_TAKEN);
        sleeper_release(&seat->sleeper);
        if (has_seat) {
            seat_find_core(seat);
            return seat->searching = true;
        }
        if (state == SEAT_CLOSED)
            return false;
        if (state != SEAT_WOKEN)
            syscall(SYS_futex, &seat->state, FUTEX_WAIT_PRIVATE, state, NULL, NULL, 0);
    }
}

// Tells whether there is reason to take another turn.
static bool spin(struct brood_seat *seat, uint64_t limit_ns) {
    for (uint64_t start = now_ns(), spent = 0; spent < limit_ns; spent = now_ns() - start) {
        for (int i = 0; i < LOOKS_BETWEEN_CLOCK_READS; i++) {
            if (work_is_visible(seat->pool) || helper_should_look_up(seat))
                return true;
            relax();
        }
        if (spent > SPIN_BEFORE_YIELD_NS)
            sched_yield();
    }
    return false;
}

static bool spin_as_worker(struct brood_seat *seat) {
    struct brood_pool *pool = seat->pool;
    bool found = ++pool->spinning <= pool->max_spinners && spin(seat, WORKER_SPIN_NS);
    pool->spinning--;
    return found;
}

static void note_delivery(struct brood_seat *seat) {
    if (seat->delivering && ++seat->pool->deliveries == seat->seen_deliveries + 1)
        seat->seen_deliveries++;
    seat->delivering = false;
}

// Tells whether a root has finished. The seat then counts as searching, so that a launch which
// the delivery starts wakes nobody.
static bool take_turn(struct brood_seat *seat, struct brood_outcome *outcome) {
    note_delivery(seat);
    current_seat = seat;
    call_on_stack(seat, seat_run, seat->stack_top);
    current_seat = NULL;
    start_searching(seat);
    if (!seat->finished)
        return false;
    root_retire(seat->pool, seat->finished, outcome);
    seat->finished = NULL;
    return seat->delivering = true;
}

enum brood_turn brood_work(struct brood_pool *pool, uint32_t worker, bool first_turn,
                           struct brood_outcome *outcome) {
    struct brood_seat *seat = &pool->seats[worker];
    if (first_turn) {
        sleeper_arrive(&seat->sleeper);
        if (!sleep_until_woken(seat))
            return BROOD_TURN_CLOSED;
    }
    while (!take_turn(seat, outcome)) {
        if (spin_as_worker(seat))
            continue;
        sleeper_arrive(&seat->sleeper);
        vacate(seat);
        if (!sleep_until_woken(seat))
            return BROOD_TURN_CLOSED;
    }
    return BROOD_TURN_FINISHED;
}

struct brood_seat *brood_borrow_seat(struct brood_pool *pool, struct brood_awaited awaited) {
    if (this_core_is_held(pool) || !thread_can_catch_faults(ticks()))
        return NULL;
    struct brood_seat *seat = NULL;
    spin_lock(&pool->lock);
    // Workers are woken from the first seat on, so helpers start from the last.
    for (uint32_t i = pool->size; i-- > 0 && !seat;)
        if (rouse(&pool->seats[i], SEAT_TAKEN))
            seat = &pool->seats[i];
    spin_unlock(&pool->lock);
    for (uint32_t i = pool->size; i-- > 0 && !seat;)
        if (change_state(&pool->seats[i], SEAT_WOKEN, SEAT_TAKEN))
            seat = &pool->seats[i];
    if (seat) {
        seat->searching = seat->lent = true;
        seat->awaited = awaited;
        seat->seen_deliveries = pool->deliveries;
        seat_find_core(seat);
    }
    return seat;
}

enum brood_turn brood_help(struct brood_seat *seat, struct brood_outcome *outcome) {
    enum brood_turn turn = BROOD_TURN_BUSY;
    if (take_turn(seat, outcome))
        turn = BROOD_TURN_FINISHED;
    else if (seat->has_declined)
        turn = BROOD_TURN_DECLINED;
    else if (!seat->turn_over && !spin(seat, HELPER_SPIN_NS))
        turn = BROOD_TURN_IDLE;
    seat->seen_deliveries = seat->pool->deliveries;
    return turn;
}

void run_as_guest(struct brood_pool *pool, struct launch *launch) {
    struct brood_seat *seat = &pool->guest.seat;
    seat->next = launch;
    current_seat = seat;
    call_on_stack(seat, seat_run, seat->stack_top);
    current_seat = NULL;
    seat->finished = NULL;
    free_spare_activations(seat, KEPT_FRAME_BYTES);
}

void brood_return_seat(struct brood_seat *seat) {
    note_delivery(seat);
    seat_share_next(seat);
    if (seat->parked.count > 0)
        seat_offer_parked(seat, seat->parked.count);
    vacate(seat);
}
