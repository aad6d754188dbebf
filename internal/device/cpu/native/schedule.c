// What a worker slot does next. In order of preference: its own ready children, newest first; work that
// is open to all; children of other slots. Parked activations get a round of turns in between.
#include "stage.h"

enum {
    // Every so many steps, other work comes before the slot's own children.
    STEPS_BETWEEN_LOOKS_AROUND = 64,
    // A launch may relaunch itself until an older one has run.
    STEPS_BETWEEN_OLDEST = 16 << 10,
    // The same, in children of bundles. It is only for a deque that stands still, or a tree would run breadth first.
    STAGNANT_CHILDREN_BEFORE_OLDEST = 32 << 10,
    STEPS_IN_HELPERS_TURN = 4 << 10,
    // With more parked than this, new work starts only when the parked are stuck, or now and then.
    FEW_PARKED = 16,
    ROUNDS_BETWEEN_FAVOURS = 64,
    FRUITLESS_ROUNDS_BETWEEN_YIELDS = 4,
    POLL_PAUSE_NS = 200,
    // With more parked than this, only launches of the host that nobody has begun may start.
    MAX_PARKED_BYTES = 64 << 20,
    // An overloaded activation goes on when its slot has no more ready children than this.
    FEW_READY = 256,
    // Each slot that joins a team wakes this many more, so that many cores start in logarithmic time.
    SLOTS_TO_WAKE = 2,
};

// Stages move in ways of their own, unless all must go.
static void offer(struct brood_worker_slot *slot, bool all) {
    struct brood_pool *pool = slot->pool;
    struct list offer = {0};
    bool keeps = false;
    spin_lock(&slot->parked_lock);
    FOR_EACH(struct activation, activation, &slot->parked) {
        if (!all && (activation->is_stage || (keeps = !keeps)))
            continue;
        remove_parked_activation(slot, activation);
        end_leases(activation);
        list_push_back(&offer, &activation->link);
    }
    spin_unlock(&slot->parked_lock);
    if (offer.count == 0)
        return;
    spin_lock(&pool->lock);
    list_append(&pool->offered, &offer);
    store_relaxed(&pool->offered_count, pool->offered.count);
    spin_unlock(&pool->lock);
    pool_announce(pool);
}

void slot_offer_parked(struct brood_worker_slot *slot) { offer(slot, true); }

static bool adopt_offered(struct brood_worker_slot *slot) {
    struct brood_pool *pool = slot->pool;
    if (load_relaxed(&pool->offered_count) == 0)
        return false;
    struct list adopted = {0};
    spin_lock(&pool->lock);
    FOR_EACH(struct activation, activation, &pool->offered) {
        if (slot_may_run(slot, activation->launch)) {
            list_remove(&pool->offered, &activation->link);
            list_push_back(&adopted, &activation->link);
        }
    }
    store_relaxed(&pool->offered_count, pool->offered.count);
    slot->has_declined |= pool->offered.count > 0;
    spin_unlock(&pool->lock);
    bool has_adopted = adopted.count > 0;
    while (adopted.count > 0)
        slot_park(slot, list_pop_front(&adopted));
    return has_adopted;
}

// Tells whether the slot is free to turn to another scope: not if it has an outcome to deliver.
static bool settle(struct brood_worker_slot *slot) {
    if (slot->credit.scope)
        scope_settle(slot);
    return !slot->finished;
}

static void run_child(struct brood_worker_slot *slot, struct launch *launch) {
    if (unlikely(slot->credit.scope != launch->scope) && (slot->credit.scope || !slot_may_run(slot, launch))) {
        slot->next = launch;
        if (slot->credit.scope)
            scope_settle(slot);
        else
            slot->has_declined = true;
        return;
    }
    if (unlikely(slot->searching))
        slot_stop_searching(slot);
    start_child(slot, launch);
}

static bool run_own_child(struct brood_worker_slot *slot) {
    struct launch *launch = slot->next;
    slot->next = NULL;
    if (!launch)
        launch = deque_pop_newest(slot);
    if (launch)
        run_child(slot, launch);
    return launch;
}

// The slot's credit is settled.
static bool run_open_team(struct brood_worker_slot *slot, enum team_filter filter) {
    unsigned vacancies;
    struct team *team = team_join(slot, filter, &vacancies);
    if (!team)
        return false;
    slot_share_next(slot);
    slot_stop_searching(slot);
    slot->needs_more_groups = false;
    if (vacancies > 0)
        pool_wake(slot->pool, smaller(vacancies, SLOTS_TO_WAKE));
    // A launch of the host's that never gives way would keep the parked from going on, for however long it takes.
    struct launch *launch = team->launch;
    if (count_parked(slot) > 0 && launch == launch->scope->root->launch && !(launch->kernel->flags & BROOD_KERNEL_WAITS) &&
        pool_has_idle_slot(slot->pool))
        slot_offer_parked(slot);
    start_in_team(slot, team);
    return true;
}

static bool run_stolen_child(struct brood_worker_slot *slot) {
    struct launch *launch = deque_steal(slot);
    if (launch)
        run_child(slot, launch);
    return launch;
}

// Returns false if there is nothing new to do.
static bool run_something_new(struct brood_worker_slot *slot) {
    bool crowded = load_relaxed(&slot->parked_bytes) > MAX_PARKED_BYTES && count_parked(slot) > FEW_PARKED;
    if (!crowded && run_own_child(slot))
        return true;
    if (!settle(slot) || (!crowded && slot->next))
        return true;
    if (count_parked(slot) == 0 && adopt_offered(slot))
        return true;
    // Another group of a launch that is waiting would most likely wait too, and lengthen each round.
    enum team_filter filter = ANY_TEAM;
    if (crowded)
        filter = UNSTARTED_TEAM;
    else if (count_parked(slot) > 0 && !slot->needs_more_groups)
        filter = UNSTARTED_OR_NEVER_WAITING_TEAM;
    if (run_open_team(slot, filter) || (!crowded && run_stolen_child(slot)))
        return true;
    return !crowded && !slot->inner_turn && (slot->is_starved || count_parked(slot) == 0) && should_look_for_stages(slot) &&
           relieve_another_slot(slot);
}

static bool may_resume(struct brood_worker_slot *slot, const struct activation *activation) {
    if (unlikely(slot->inner_turn))
        return !activation->overloaded && slot_may_run(slot, activation->launch);
    return !activation->overloaded || load_relaxed(&slot->ready_count) <= FEW_READY;
}

// Gives each parked activation a turn, if it can use one, and tells whether any of them made progress.
static bool resume_parked(struct brood_worker_slot *slot) {
    bool progress = false;
    slot_stop_searching(slot);
    size_t candidates = count_parked(slot);
    slot->pause_ns = 0;
    for (struct activation *activation; candidates > 0 && slot->pause_ns == 0 && settle(slot) && (activation = take_ready(slot, &candidates));) {
        if (!may_resume(slot, activation)) {
            slot_park(slot, activation);
            continue;
        }
        if (unlikely(slot->inner_turn))
            slot->inner_turn->had_work = true;
        slot_share_next(slot);
        progress |= run_stages(slot, activation);
    }
    return progress;
}

// Follows a round. Stages that find nothing to do are fed from elsewhere, by one whom their looks slow down.
static void tend_stages(struct brood_worker_slot *slot, bool progress) {
    gather_stages(slot);
    uint64_t pause_ns = progress ? slot->pause_ns : POLL_PAUSE_NS;
    if (pause_ns == 0 || slot->inner_turn || slot->next || load_relaxed(&slot->ready_count) > 0 || adopt_offered(slot))
        return;
    pause_for(pause_ns);
    if (!progress)
        lay_dormant(slot);
}

// Runs a round for the parked, and tells whether new work may start after it.
OUT_OF_LINE bool run_round(struct brood_worker_slot *slot) {
    struct brood_pool *pool = slot->pool;
    uint64_t start = slot->trial.start ? now_ns() : 0;
    bool progress = resume_parked(slot);
    if (start && progress)
        slot->trial.busy_ns += now_ns() - start;
    bool favour = ++slot->rounds % ROUNDS_BETWEEN_FAVOURS == 0;
    slot->is_starved = !progress;
    if (load_relaxed(&pool->stages) > 0)
        tend_stages(slot, progress);
    if (!progress && ++slot->fruitless_rounds % FRUITLESS_ROUNDS_BETWEEN_YIELDS == 0 &&
        load_relaxed(&slot->ready_count) == 0)
        sched_yield(); // the thread that they wait for may want this core
    if (favour || (!progress && slot->fruitless_rounds % FRUITLESS_ROUNDS_BETWEEN_YIELDS == 1))
        rouse_dormant(pool);
    // An offer stands for some rounds, and then anybody takes it so that it is not forgotten.
    if (favour && !adopt_offered(slot) && count_parked(slot) > 1 && pool_has_idle_slot(pool))
        offer(slot, false);
    return !progress || favour || count_parked(slot) < FEW_PARKED;
}

static bool is_stagnant(struct brood_worker_slot *slot) {
    size_t ready_count = load_relaxed(&slot->ready_count);
    bool has_moved = ready_count != slot->stagnation.ready_count;
    bool is_due = !has_moved && slot->stagnation.children >= STAGNANT_CHILDREN_BEFORE_OLDEST;
    if (has_moved || is_due)
        slot->stagnation = (struct stagnation){ready_count, 0};
    return is_due;
}

// Keeps an endless supply of children from starving everything else. Tells whether it took a step.
static bool look_around(struct brood_worker_slot *slot) {
    struct brood_pool *pool = slot->pool;
    if ((is_stagnant(slot) || slot->steps % STEPS_BETWEEN_OLDEST == 0) && load_relaxed(&slot->ready_count) > 0) {
        struct launch *oldest = deque_pop_oldest(slot);
        slot_share_next(slot);
        slot->next = oldest;
        return false;
    }
    if (slot->steps % STEPS_IN_HELPERS_TURN == STEPS_BETWEEN_LOOKS_AROUND) {
        rouse_dormant(pool);
        adopt_offered(slot);
    }
    if (load_relaxed(&pool->open_count) == 0)
        return false;
    return !settle(slot) || run_open_team(slot, UNSTARTED_TEAM);
}

static void run_guest(struct brood_worker_slot *slot) {
    struct launch *launch = slot->next;
    slot->next = NULL; // the turn starts again after a fault
    if (launch)
        start_alone(slot, launch);
    settle(slot);
}

// Sends the next child to the far end of the deque, where it cannot starve the rest by relaunching itself.
static void postpone_next(struct brood_worker_slot *slot) {
    if (slot->next && load_relaxed(&slot->ready_count) > 0) {
        deque_push_oldest(slot, slot->next);
        slot->next = NULL;
    }
}

// Works off children until the parked alone are left, which may be waiting for the parent.
static void run_inner_steps(struct brood_worker_slot *slot) {
    struct inner_turn *turn = slot->inner_turn;
    bool round_due = true, worked = true;
    for (slot->has_declined = false; turn->steps_left > 0 && worked && !slot->has_declined;) {
        if (--turn->steps_left % STEPS_BETWEEN_LOOKS_AROUND == 0) {
            round_due = true;
            postpone_next(slot);
        }
        if (count_parked(slot) > 0 && round_due && !run_round(slot))
            continue;
        size_t parked = count_parked(slot);
        worked = run_something_new(slot);
        turn->had_work |= worked && !slot->has_declined;
        round_due = count_parked(slot) > parked;
    }
    slot->has_declined = false;
    settle(slot);
}

void slot_run(void *argument) {
    struct brood_worker_slot *slot = argument;
    if (slot == &slot->pool->guest.slot) {
        run_guest(slot);
        return;
    }
    if (slot->inner_turn) {
        run_inner_steps(slot);
        return;
    }
    bool round_due = true;
    slot->turn_over = false;
    for (uint64_t steps = 0; !slot->finished; steps++) {
        if (unlikely(slot->lent) &&
            (steps == STEPS_IN_HELPERS_TURN || slot->has_declined || helper_should_look_up(slot))) {
            slot->turn_over = true;
            break;
        }
        if (unlikely(++slot->steps % STEPS_BETWEEN_LOOKS_AROUND == 0)) {
            round_due = true;
            if (look_around(slot))
                continue;
        }
        if (unlikely(count_parked(slot) > 0) && round_due && (!run_round(slot) || slot->finished))
            continue;

        size_t parked = count_parked(slot);
        bool worked = run_something_new(slot);
        if (!worked && parked == 0)
            break;
        round_due = !worked || count_parked(slot) > parked;
    }
    settle(slot);
}
