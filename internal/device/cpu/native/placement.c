// Keeps worker slots on different cores. Linux often wakes a thread on a busy core while another is idle, above all in
// a virtual machine, and takes milliseconds to part the two. Nothing stays pinned: a worker's affinity is
// narrowed only for the moment in which it is placed, and the host's threads are never moved.
#include <unistd.h>

#include "pool.h"

static unsigned this_core(void) { return smaller((unsigned)sched_getcpu(), NO_CORE); }

static uint64_t bit_of(unsigned core) { return (uint64_t)1 << core % CORES_PER_WORD; }

bool this_core_is_held(struct brood_pool *pool) {
    unsigned core = this_core();
    return core != NO_CORE && load_relaxed(&pool->held_cores[core / CORES_PER_WORD]) & bit_of(core);
}

void slot_leave_core(struct brood_worker_slot *slot) {
    if (slot->core != NO_CORE)
        slot->pool->held_cores[slot->core / CORES_PER_WORD] &= ~bit_of(slot->core);
    slot->core = NO_CORE;
}

// Returns false if another slot is there.
static bool hold_this_core(struct brood_worker_slot *slot) {
    unsigned core = this_core();
    if (core == slot->core || core == NO_CORE)
        return true;
    slot_leave_core(slot);
    if (atomic_fetch_or(&slot->pool->held_cores[core / CORES_PER_WORD], bit_of(core)) & bit_of(core))
        return false;
    slot->core = core;
    return true;
}

// Keeps a thread off the cores of other slots, and off one more if that leaves any. Tells whether it has.
static bool narrow(struct brood_pool *pool, pid_t thread, unsigned avoided_core, struct affinity *affinity) {
    cpu_set_t *cores = &affinity->narrowed;
    if (sched_getaffinity(thread, sizeof *cores, cores) != 0)
        return false;
    affinity->own = *cores;
    for (size_t word = 0; word < COUNT(pool->held_cores); word++)
        for (uint64_t held = load_relaxed(&pool->held_cores[word]); held; held &= held - 1)
            CPU_CLR(word * CORES_PER_WORD + __builtin_ctzll(held), cores);
    if (avoided_core != NO_CORE && CPU_COUNT(cores) > 1)
        CPU_CLR(avoided_core, cores);
    return CPU_COUNT(cores) > 0 && !CPU_EQUAL(cores, &affinity->own) && sched_setaffinity(thread, sizeof *cores, cores) == 0;
}

// Gives the calling thread its cores back, unless it finds that somebody has chosen others for it meanwhile.
static void restore(const struct affinity *affinity) {
    cpu_set_t now;
    if (sched_getaffinity(0, sizeof now, &now) == 0 && CPU_EQUAL(&now, &affinity->narrowed))
        sched_setaffinity(0, sizeof now, &affinity->own);
}

void slot_find_core(struct brood_worker_slot *slot) {
    struct affinity affinity;
    if (hold_this_core(slot) || slot->lent || !narrow(slot->pool, 0, NO_CORE, &affinity))
        return;
    restore(&affinity);
    hold_this_core(slot);
}

void sleeper_arrive(struct sleeper *sleeper) { sleeper->thread = gettid(); }

void sleeper_steer(struct brood_pool *pool, struct sleeper *sleeper) {
    pid_t thread = sleeper->thread;
    if (thread && !sleeper->is_steered && thread != gettid())
        sleeper->is_steered = narrow(pool, thread, this_core(), &sleeper->affinity);
}

void sleeper_release(struct sleeper *sleeper) {
    if (!sleeper->is_steered)
        return;
    restore(&sleeper->affinity);
    sleeper->is_steered = false;
}
