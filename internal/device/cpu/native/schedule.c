// What a seat does next. In order of preference: its own ready children, newest first; work that
// is open to all; children of other seats. Parked activations get a round of turns in between.
#include "activation.h"

enum {
    // Every so many steps, other work comes before the seat's own children.
    STEPS_BETWEEN_LOOKS_AROUND = 64,
    // A launch may relaunch itself until an older one has run.
    STEPS_BETWEEN_OLDEST = 16 << 10,
    STEPS_IN_HELPERS_TURN = 4 << 10,
    // With more parked than this, new work starts only when the parked are stuck, or now and then.
    FEW_PARKED = 16,
    ROUNDS_BETWEEN_FAVOURS = 64,
    FRUITLESS_ROUNDS_BETWEEN_YIELDS = 4,
    // With more parked than this, only launches of the host that nobody has begun may start.
    MAX_PARKED_BYTES = 64 << 20,
    // An overloaded activation goes on when its seat has no more ready children than this.
    FEW_READY = 256,
    // Each seat that joins a crew wakes this many more, so that many cores start in logarithmic time.
    SEATS_TO_WAKE = 2,
};

void seat_offer_parked(struct brood_seat *seat, size_t count) {
    struct brood_pool *pool = seat->pool;
    struct list offer = {0};
    while (offer.count < count)
        list_push_back(&offer, &seat_take_parked(seat)->link);
    spin_lock(&pool->lock);
    list_append(&pool->offered, &offer);
    store_relaxed(&pool->offered_count, pool->offered.count);
    spin_unlock(&pool->lock);
    pool_announce(pool);
}

static bool adopt_offered(struct brood_seat *seat) {
    struct brood_pool *pool = seat->pool;
    if (load_relaxed(&pool->offered_count) == 0)
        return false;
    spin_lock(&pool->lock);
    size_t offered = pool->offered.count;
    for (size_t i = 0; i < offered; i++) {
        struct activation *activation = list_pop_front(&pool->offered);
        if (seat_may_run(seat, activation->launch))
            seat_add_parked(seat, activation);
        else
            list_push_back(&pool->offered, &activation->link);
    }
    size_t left = pool->offered.count;
    store_relaxed(&pool->offered_count, left);
    spin_unlock(&pool->lock);
    seat->has_declined |= left > 0;
    return left < offered;
}

// Tells whether the seat is free to turn to another scope: not if it has an outcome to deliver.
static bool settle(struct brood_seat *seat) {
    if (seat->credit.scope)
        scope_settle(seat);
    return !seat->finished;
}

static void run_child(struct brood_seat *seat, struct launch *launch) {
    if (unlikely(seat->credit.scope != launch->scope) && (seat->credit.scope || !seat_may_run(seat, launch))) {
        seat->next = launch;
        if (seat->credit.scope)
            scope_settle(seat);
        else
            seat->has_declined = true;
        return;
    }
    if (unlikely(seat->searching))
        seat_stop_searching(seat);
    start_child(seat, launch);
}

static bool run_own_child(struct brood_seat *seat) {
    struct launch *launch = seat->next;
    seat->next = NULL;
    if (!launch)
        launch = deque_pop_newest(seat);
    if (launch)
        run_child(seat, launch);
    return launch;
}

// The seat's credit is settled.
static bool run_open_crew(struct brood_seat *seat, enum crew_filter filter) {
    unsigned vacancies;
    struct crew *crew = crew_join(seat, filter, &vacancies);
    if (!crew)
        return false;
    seat_share_next(seat);
    seat_stop_searching(seat);
    seat->needs_more_groups = false;
    if (vacancies > 0)
        pool_wake(seat->pool, smaller(vacancies, SEATS_TO_WAKE));
    // A launch of the host's that never gives way would keep the parked from going on, for however long it takes.
    struct launch *launch = crew->launch;
    if (seat->parked.count > 0 && launch == launch->scope->root->launch && !(launch->kernel->flags & BROOD_KERNEL_WAITS) &&
        pool_has_idle_seat(seat->pool))
        seat_offer_parked(seat, seat->parked.count);
    start_in_crew(seat, crew);
    return true;
}

static bool run_stolen_child(struct brood_seat *seat) {
    struct launch *launch = deque_steal(seat);
    if (launch)
        run_child(seat, launch);
    return launch;
}

// Returns false if there is nothing new to do.
static bool run_something_new(struct brood_seat *seat) {
    bool crowded = seat->parked_bytes > MAX_PARKED_BYTES && seat->parked.count > FEW_PARKED;
    if (!crowded && run_own_child(seat))
        return true;
    if (!settle(seat) || (!crowded && seat->next))
        return true;
    if (seat->parked.count == 0 && adopt_offered(seat))
        return true;
    // Another group of a launch that is waiting would most likely wait too, and lengthen each round.
    enum crew_filter filter = ANY_CREW;
    if (crowded)
        filter = UNSTARTED_CREW;
    else if (seat->parked.count > 0 && !seat->needs_more_groups)
        filter = UNSTARTED_OR_NEVER_WAITING_CREW;
    return run_open_crew(seat, filter) || (!crowded && run_stolen_child(seat));
}

static bool may_resume(struct brood_seat *seat, const struct activation *activation) {
    if (unlikely(seat->inner_turn))
        return !activation->overloaded && seat_may_run(seat, activation->launch);
    return !activation->overloaded || load_relaxed(&seat->ready_count) <= FEW_READY;
}

// Gives each parked activation a turn, and tells whether any of them made progress.
static bool resume_parked(struct brood_seat *seat) {
    bool progress = false;
    seat_stop_searching(seat);
    for (size_t turns = seat->parked.count; turns > 0 && seat->parked.count > 0 && settle(seat); turns--) {
        struct activation *activation = seat_take_parked(seat);
        if (!may_resume(seat, activation)) {
            seat_add_parked(seat, activation);
            continue;
        }
        if (unlikely(seat->inner_turn))
            seat->inner_turn->had_work = true;
        seat_share_next(seat);
        activation_run(seat, activation);
        bool is_parked = seat->parked.count > 0 && seat->parked.back == &activation->link;
        progress |= !is_parked || activation->stalls == 0 || activation->fruitless_stalls == 0;
    }
    return progress;
}

// Runs a round for the parked, and tells whether new work may start after it.
static bool run_round(struct brood_seat *seat) {
    struct brood_pool *pool = seat->pool;
    bool progress = resume_parked(seat);
    bool favour = ++seat->rounds % ROUNDS_BETWEEN_FAVOURS == 0;
    if (!progress && ++seat->fruitless_rounds % FRUITLESS_ROUNDS_BETWEEN_YIELDS == 0 &&
        load_relaxed(&seat->ready_count) == 0)
        sched_yield(); // the thread that they wait for may want this core
    if (favour) {
        // An offer stands for some rounds, and then anybody takes it so that it is not forgotten.
        if (!adopt_offered(seat) && seat->parked.count > 1 && pool_has_idle_seat(pool))
            seat_offer_parked(seat, seat->parked.count / 2);
    }
    return !progress || favour || seat->parked.count < FEW_PARKED;
}

// Keeps an endless supply of children from starving everything else. Tells whether it took a step.
static bool look_around(struct brood_seat *seat) {
    struct brood_pool *pool = seat->pool;
    if (seat->steps % STEPS_BETWEEN_OLDEST == 0 && load_relaxed(&seat->ready_count) > 0) {
        struct launch *oldest = deque_pop_oldest(seat);
        seat_share_next(seat);
        seat->next = oldest;
        return false;
    }
    if (seat->steps % STEPS_IN_HELPERS_TURN == STEPS_BETWEEN_LOOKS_AROUND)
        adopt_offered(seat);
    if (load_relaxed(&pool->open_count) == 0)
        return false;
    return !settle(seat) || run_open_crew(seat, UNSTARTED_CREW);
}

static void run_guest(struct brood_seat *seat) {
    struct launch *launch = seat->next;
    seat->next = NULL; // the turn starts again after a fault
    if (launch)
        start_alone(seat, launch);
    settle(seat);
}

// Sends the next child to the far end of the deque, where it cannot starve the rest by relaunching itself.
static void postpone_next(struct brood_seat *seat) {
    if (seat->next && load_relaxed(&seat->ready_count) > 0) {
        deque_push_oldest(seat, seat->next);
        seat->next = NULL;
    }
}

// Works off children until the parked alone are left, which may be waiting for the parent.
static void run_inner_steps(struct brood_seat *seat) {
    struct inner_turn *turn = seat->inner_turn;
    bool round_due = true, worked = true;
    for (seat->has_declined = false; turn->steps_left > 0 && worked && !seat->has_declined;) {
        if (--turn->steps_left % STEPS_BETWEEN_LOOKS_AROUND == 0) {
            round_due = true;
            postpone_next(seat);
        }
        if (seat->parked.count > 0 && round_due && !run_round(seat))
            continue;
        size_t parked = seat->parked.count;
        worked = run_something_new(seat);
        turn->had_work |= worked && !seat->has_declined;
        round_due = seat->parked.count > parked;
    }
    seat->has_declined = false;
    settle(seat);
}

void seat_run(void *argument) {
    struct brood_seat *seat = argument;
    if (seat == &seat->pool->guest.seat) {
        run_guest(seat);
        return;
    }
    if (seat->inner_turn) {
        run_inner_steps(seat);
        return;
    }
    bool round_due = true;
    seat->turn_over = false;
    for (uint64_t steps = 0; !seat->finished; steps++) {
        if (unlikely(seat->lent) &&
            (steps == STEPS_IN_HELPERS_TURN || seat->has_declined || helper_should_look_up(seat))) {
            seat->turn_over = true;
            break;
        }
        if (unlikely(++seat->steps % STEPS_BETWEEN_LOOKS_AROUND == 0)) {
            round_due = true;
            if (look_around(seat))
                continue;
        }
        if (unlikely(seat->parked.count > 0) && round_due && (!run_round(seat) || seat->finished))
            continue;

        size_t parked = seat->parked.count;
        bool worked = run_something_new(seat);
        if (!worked && parked == 0)
            break;
        round_due = !worked || seat->parked.count > parked;
    }
    settle(seat);
}
