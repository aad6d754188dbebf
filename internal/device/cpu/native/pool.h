// The pool of worker slots, and where work waits for one.
//
// Ready child launches are on the deque of the slot that released them. Work that any slot should
// join (the host's launches, and launches with several groups) is on the pool's open list.
#pragma once

#include "arena.h"
#include "list.h"
#include "machine.h"
#include "runtime.h"

enum { STACK_BYTES = 32 << 20, STACK_GUARD_BYTES = 1 << 20 };
enum { NO_CORE = CPU_SETSIZE, CORES_PER_WORD = 64 };

struct activation;
struct team;
struct end;
struct event;
struct launch;
struct root;

enum slot_state {
    SLOT_ASLEEP,
    SLOT_CHOSEN, // somebody is about to wake its worker
    SLOT_WOKEN,  // its worker is on the way
    SLOT_TAKEN,
    SLOT_CLOSED,
};

// Units of a scope's live count that a slot holds, so that launching and ending children does not
// touch a word that all slots share. A slot holds credit only while it works within that scope,
// which could not complete meanwhile anyway.
struct credit {
    struct event *scope;
    uint64_t units, children;
};

// How a slot backs off at the last end of a pipe where it met another.
struct backoff {
    const struct end *end;
    struct progress {
        int64_t position;
        uint64_t time;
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

// For how long work that has been spread out stays so, before it is gathered to see whether that was needed.
struct tenure {
    _Atomic uint64_t end, length;
};

struct brood_worker_slot {
    // What other slots touch.
    OWN_CACHE_LINE spinlock lock;
    struct list ready; // the slot runs the back; thieves take the front
    atomic_size_t ready_count;
    OWN_CACHE_LINE atomic_uint state;
    struct sleeper sleeper;

    // What other slots touch now and then, to move stages.
    OWN_CACHE_LINE spinlock parked_lock;
    struct list parked;
    atomic_size_t parked_count;
    _Atomic uint64_t parked_bytes;
    struct activation *turn; // the stage that runs
    struct tenure tenure;

    // What only the slot's holder touches.
    OWN_CACHE_LINE struct brood_pool *pool;
    uint32_t index;
    unsigned core;
    void *stack_top, *turn_top; // of the whole stack, and of the innermost turn's part
    struct inner_turn *inner_turn;
    struct brood_awaited awaited; // by the helper to whom the slot is lent
    struct activation *running; // set only while its kernel has control
    struct launch *next; // runs before the deque, and out of thieves' reach
    struct root *finished;
    struct credit credit;
    struct list spare; // activations
    uint64_t next_look, look_pause; // for stages to take from other slots
    struct trial {
        uint64_t start, busy_ns;
    } trial; // since it last took one
    uint64_t pause_ns; // before its next round
    uint64_t steps, rounds, fruitless_rounds;
    struct stagnation {
        size_t ready_count;
        uint64_t children; // that have run in bundles since it had another
    } stagnation;
    bool needs_more_groups; // one of the parked may be waiting for a group that has not started
    bool searching, lent, delivering, turn_over;
    bool is_starved;   // its last round made no progress
    bool is_watching;  // it has woken by its alarm, and found no work so far
    bool has_declined; // work that it may not run
    bool has_long_children; // the first of its last bundle took a whole turn
    unsigned seen_deliveries;
    struct backoff backoffs[2]; // for reading and for writing
    struct cell_cache cells;
    struct brood_fault fault;
    _Alignas(BROOD_FRAME_ALIGNMENT) char discarded_records[BROOD_MAX_GANG * BROOD_MAX_RECORD_BYTES];
};

// A separate slot, in which a host thread runs a launch that is too short to schedule. No other slot knows of it.
struct guest {
    struct brood_worker_slot slot;
    atomic_bool is_present;
    char root_memory[2 << 10];
};

struct brood_pool {
    uint32_t size, max_spinners;
    struct brood_worker_slot *slots;
    char *stacks;
    uint64_t max_frame_bytes;

    OWN_CACHE_LINE spinlock lock; // guards this line, and slots falling asleep and being woken
    struct list open;             // teams
    struct list offered;          // parked activations that another slot should take over
    struct list dormant;          // stages that wait, and have no slot
    struct list roots;
    atomic_size_t open_count, offered_count, dormant_count;
    uint64_t enqueuing_roots, awakenings;

    // A searching slot is one that will look for work soon, so no other need be woken.
    OWN_CACHE_LINE atomic_uint searching;
    atomic_uint asleep, spinning;
    atomic_uint out_of_room; // slots whose parents wait for others to free a cell

    OWN_CACHE_LINE atomic_uint stages;
    // While stages live and a slot is awake, one worker sleeps with an alarm, to see whether they need it.
    atomic_bool has_watcher;

    OWN_CACHE_LINE atomic_uint deliveries; // of outcomes; tells helpers to check on their own wait

    OWN_CACHE_LINE _Atomic uint64_t held_cores[CPU_SETSIZE / CORES_PER_WORD];

    struct arena arena;
    struct guest guest;
};

// ---- pool.c

// Makes sure that this many slots are searching, as far as there are any asleep.
void pool_wake(struct brood_pool *pool, unsigned wanted);
// Makes sure that a sleeping worker keeps an eye on the stages.
void pool_post_watcher(struct brood_pool *pool);
void slot_stop_searching(struct brood_worker_slot *slot);
bool work_is_visible(struct brood_pool *pool);
// Runs the launch of brood_pool_run to its end. The caller is the pool's guest.
void run_as_guest(struct brood_pool *pool, struct launch *launch);

static inline bool pool_has_idle_slot(struct brood_pool *pool) {
    return load_relaxed(&pool->searching) > 0 || load_relaxed(&pool->asleep) > 0;
}

// Call after making work visible.
static inline void pool_announce(struct brood_pool *pool) {
    atomic_thread_fence(memory_order_seq_cst);
    if (load_relaxed(&pool->searching) == 0 && load_relaxed(&pool->asleep) > 0)
        pool_wake(pool, 1);
}

static inline bool helper_should_look_up(struct brood_worker_slot *slot) {
    return slot->lent && load_relaxed(&slot->pool->deliveries) != slot->seen_deliveries;
}

// ---- placement.c

bool this_core_is_held(struct brood_pool *pool);
// Notes the core that the slot's thread is on. A worker that finds another slot there moves to a free one.
void slot_find_core(struct brood_worker_slot *slot);
void slot_leave_core(struct brood_worker_slot *slot);
void sleeper_arrive(struct sleeper *sleeper);
// Makes the worker of a chosen slot wake on a free core. It releases itself from that when it runs.
void sleeper_steer(struct brood_pool *pool, struct sleeper *sleeper);
void sleeper_release(struct sleeper *sleeper);

// ---- deque.c

// Moves launches to the slot's deque, from any thread, without waking anybody.
void deque_push(struct brood_worker_slot *slot, struct list *launches);
void deque_push_oldest(struct brood_worker_slot *slot, struct launch *launch);
struct launch *deque_pop_newest(struct brood_worker_slot *slot);
struct launch *deque_pop_oldest(struct brood_worker_slot *slot);
// Moves some of another slot's launches to the thief's deque, and returns one more.
struct launch *deque_steal(struct brood_worker_slot *thief);
// Makes launches ready for a slot that is about to pick its next piece of work.
void slot_make_ready(struct brood_worker_slot *slot, struct list *launches);
// Puts the slot's next launch where others can get it.
void slot_share_next(struct brood_worker_slot *slot);

// ---- schedule.c

// Works until there is nothing to do, a root has finished, or a helper's or a parent's turn is over.
void slot_run(void *slot);
// Gives the slot's parked activations up to other slots.
void slot_offer_parked(struct brood_worker_slot *slot);
