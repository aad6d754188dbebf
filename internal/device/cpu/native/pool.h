// The pool of seats, and where work waits for one.
//
// Ready child launches are on the deque of the seat that released them. Work that any seat should
// join (the host's launches, and launches with several groups) is on the pool's open list.
#pragma once

#include "arena.h"
#include "list.h"
#include "machine.h"
#include "runtime.h"

enum { STACK_BYTES = 32 << 20, STACK_GUARD_BYTES = 1 << 20 };
enum { NO_CORE = CPU_SETSIZE, CORES_PER_WORD = 64 };

struct activation;
struct crew;
struct end;
struct event;
struct launch;
struct root;

enum seat_state {
    SEAT_ASLEEP,
    SEAT_CHOSEN, // somebody is about to wake its worker
    SEAT_WOKEN,  // its worker is on the way
    SEAT_TAKEN,
    SEAT_CLOSED,
};

// Units of a scope's live count that a seat holds, so that launching and ending children does not
// touch a word that all seats share. A seat holds credit only while it works within that scope,
// which could not complete meanwhile anyway.
struct credit {
    struct event *scope;
    uint64_t units, children;
};

// How a seat divides its time at the last end of a pipe where it met another.
struct pace {
    const struct end *end;
    struct progress {
        uint64_t position, time;
    } rejoined;
    uint64_t among_ns, aside_ns;
};

// The cores that a thread may use, before and while it is placed.
struct affinity {
    cpu_set_t own, narrowed;
};

// The thread of a worker, from just before it sleeps until it has woken.
struct sleeper {
    _Atomic pid_t thread;
    atomic_bool is_steered;
    struct affinity affinity;
};

// A turn that a parent takes within one of its calls. See room.c.
struct inner_turn {
    const struct launch *parent;
    uint64_t steps_left;
    bool had_work;
};

struct brood_seat {
    // What other seats touch.
    OWN_CACHE_LINE spinlock lock;
    struct list ready; // the seat runs the back; thieves take the front
    atomic_size_t ready_count;
    OWN_CACHE_LINE atomic_uint state;
    struct sleeper sleeper;

    // What only the seat's holder touches.
    OWN_CACHE_LINE struct brood_pool *pool;
    uint32_t index;
    unsigned core;
    void *stack_top, *turn_top; // of the whole stack, and of the innermost turn's part
    struct inner_turn *inner_turn;
    struct brood_awaited awaited; // by the helper to whom the seat is lent
    struct activation *running; // set only while its kernel has control
    struct launch *next; // runs before the deque, and out of thieves' reach
    struct root *finished;
    struct credit credit;
    struct list parked, spare; // activations
    uint64_t parked_bytes;
    uint64_t steps, rounds, fruitless_rounds;
    bool needs_more_groups; // one of the parked may be waiting for a group that has not started
    bool searching, lent, delivering, turn_over;
    bool has_declined; // work that it may not run
    unsigned seen_deliveries;
    struct pace paces[2]; // for reading and for writing
    struct cell_cache cells;
    struct brood_fault fault;
};

// A seat apart, in which a host thread runs a launch that is too short to schedule. No other seat knows of it.
struct guest {
    struct brood_seat seat;
    atomic_bool is_present;
    char root_memory[2 << 10];
};

struct brood_pool {
    uint32_t size, max_spinners;
    struct brood_seat *seats;
    char *stacks;
    uint64_t max_frame_bytes;

    OWN_CACHE_LINE spinlock lock; // guards this line, and seats falling asleep and being woken
    struct list open;             // crews
    struct list offered;          // parked activations that another seat should take over
    atomic_size_t open_count, offered_count;
    uint64_t enqueuing_roots;

    // A searching seat is one that will look for work soon, so no other need be woken.
    OWN_CACHE_LINE atomic_uint searching;
    atomic_uint asleep, spinning;
    atomic_uint out_of_room; // seats whose parents wait for others to free a cell

    OWN_CACHE_LINE atomic_uint deliveries; // of outcomes; tells helpers to check on their own wait

    OWN_CACHE_LINE _Atomic uint64_t held_cores[CPU_SETSIZE / CORES_PER_WORD];

    struct arena arena;
    struct guest guest;
};

// ---- pool.c

// Makes sure that this many seats are searching, as far as there are any asleep.
void pool_wake(struct brood_pool *pool, unsigned wanted);
void seat_stop_searching(struct brood_seat *seat);
bool work_is_visible(struct brood_pool *pool);
// Runs the launch of brood_pool_run to its end. The caller is the pool's guest.
void run_as_guest(struct brood_pool *pool, struct launch *launch);

static inline bool pool_has_idle_seat(struct brood_pool *pool) {
    return load_relaxed(&pool->searching) > 0 || load_relaxed(&pool->asleep) > 0;
}

// Call after making work visible.
static inline void pool_announce(struct brood_pool *pool) {
    atomic_thread_fence(memory_order_seq_cst);
    if (load_relaxed(&pool->searching) == 0 && load_relaxed(&pool->asleep) > 0)
        pool_wake(pool, 1);
}

static inline bool helper_should_look_up(struct brood_seat *seat) {
    return seat->lent && load_relaxed(&seat->pool->deliveries) != seat->seen_deliveries;
}

// ---- placement.c

bool this_core_is_held(struct brood_pool *pool);
// Notes the core that the seat's thread is on. A worker that finds another seat there moves to a free one.
void seat_find_core(struct brood_seat *seat);
void seat_leave_core(struct brood_seat *seat);
void sleeper_arrive(struct sleeper *sleeper);
// Makes the worker of a chosen seat wake on a free core. It releases itself from that when it runs.
void sleeper_steer(struct brood_pool *pool, struct sleeper *sleeper);
void sleeper_release(struct sleeper *sleeper);

// ---- deque.c

// Moves launches to the seat's deque, from any thread, without waking anybody.
void deque_push(struct brood_seat *seat, struct list *launches);
void deque_push_oldest(struct brood_seat *seat, struct launch *launch);
struct launch *deque_pop_newest(struct brood_seat *seat);
struct launch *deque_pop_oldest(struct brood_seat *seat);
// Moves some of another seat's launches to the thief's deque, and returns one more.
struct launch *deque_steal(struct brood_seat *thief);
// Makes launches ready for a seat that is about to pick its next piece of work.
void seat_make_ready(struct brood_seat *seat, struct list *launches);
// Puts the seat's next launch where others can get it.
void seat_share_next(struct brood_seat *seat);

// ---- schedule.c

// Works until there is nothing to do, a root has finished, or a helper's or a parent's turn is over.
void seat_run(void *seat);
// Gives the seat's parked activations up to other seats.
void seat_offer_parked(struct brood_seat *seat, size_t count);
