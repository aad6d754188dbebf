// An activation is one thread's worth of a running launch: a frame, the work-group in it and the
// chunk of groups that follow. When the group has to wait, the activation is parked as a whole.
// The activations of one launch are its team.
#pragma once

#include "launch.h"

// Children that may not start yet. The first that was enqueued is at the back, and runs first.
struct held {
    struct list until_end; // of the launch
    struct list for_now;   // until the end of the launch too, unless progress needs them
    bool have_wait_lists;
};

enum { TEAM_SHARES = 8 };

enum team_filter { ANY_TEAM, UNSTARTED_OR_NEVER_WAITING_TEAM, UNSTARTED_TEAM };

struct team {
    struct link link;
    struct launch *launch;
    uint64_t group_count;
    uint32_t part_count;
    uint64_t alone_until; // for a brief launch, the time at which it turns out not to be
    bool brief;
    atomic_bool faulted;
    bool shared; // it has been opened to other worker slots
    // These are guarded by the pool's lock, and fixed once the team is closed for good.
    atomic_bool open;
    uint32_t joined, limit;

    OWN_CACHE_LINE spinlock lock;
    uint32_t left;
    // The children of activations that have left. Each share goes back to the slot that made it,
    // which spreads them without any stealing.
    uint32_t used_shares;
    struct share {
        struct held held;
        struct brood_worker_slot *slot;
    } shares[TEAM_SHARES];

    // Each slot works through a part of its own before it helps with the next ones. So slots seldom share
    // a counter, and find in their caches what they left there in the launch before.
    struct part {
        OWN_CACHE_LINE _Atomic uint64_t next_group;
        uint64_t end;
    } parts[];
};

// Slots of a pipe's ring.
struct span {
    uint32_t slot, count;
};

// A batched reservation: what an activation has reserved of a pipe for its coming fixed-rate calls.
struct batch {
    struct pipe *pipe; // NULL if these calls must reserve for themselves
    uint64_t callers_left;
    struct span untaken;
    struct span held; // committed by the groups, and not yet in the pipe
};

enum { NOTHING_RELEASED, CHILDREN_RELEASED, WAITED_IN_VAIN };

struct activation {
    struct link link;
    struct brood_worker_slot *slot;
    struct launch *launch;
    struct team *team; // NULL for a child of one group
    struct brood_allocation frame;
    uint64_t frame_capacity;
    uint64_t groups_left; // in the chunk, with the one in the frame
    uint64_t chunk_limit;
    uint32_t part, parts_left; // in which it may yet find groups
    uint64_t stalls;           // how often the group in the frame has had to wait
    uint64_t fruitless_stalls; // how many of the last, in a row, came without any progress
    uint64_t plain_pipe_calls; // that no lease covered
    uint64_t edge_size[3];
    bool overloaded; // parked until the slot has worked off its children
    uint8_t relief;  // how far make_room has come
    struct held held;
    struct list held_for_group;
    struct batch batches[2]; // by end
    struct brood_group group;
    struct brood_context context;
};

static inline struct activation *activation_of(struct brood_context *context) {
    return (struct activation *)((char *)context - offsetof(struct activation, context));
}

enum { NO_WAIT, WAIT_KERNEL, WAIT_WORK_GROUP };

// Where a parent holds the children that it enqueues with one of these flags.
static inline struct list *held_list(struct activation *parent, int flags) {
    return flags == NO_WAIT       ? &parent->held.for_now
           : flags == WAIT_KERNEL ? &parent->held.until_end
                                  : &parent->held_for_group;
}

static inline bool holds_too_many(const struct brood_worker_slot *slot, const struct activation *parent) {
    // A launch holds at most about this many children that need not wait for its end.
    enum { MAX_HELD_CHILDREN = 256 << 10, MIN_HELD_CHILDREN_PER_SLOT = 2 << 10 };
    size_t count = parent->held.for_now.count;
    return count > MIN_HELD_CHILDREN_PER_SLOT && count * slot->pool->size > MAX_HELD_CHILDREN;
}

// What an activation adds to the memory of waiting groups. An overloaded one waits for nothing.
static inline uint64_t waiting_bytes(const struct activation *activation) {
    return activation->overloaded ? 0 : sizeof *activation + activation->frame_capacity;
}

static inline void slot_add_parked(struct brood_worker_slot *slot, struct activation *activation) {
    list_push_back(&slot->parked, &activation->link);
    slot->parked_bytes += waiting_bytes(activation);
}

static inline struct activation *slot_take_parked(struct brood_worker_slot *slot) {
    struct activation *activation = list_pop_front(&slot->parked);
    slot->parked_bytes -= waiting_bytes(activation);
    return activation;
}

// ---- activation.c

// Runs a child that has been taken off a deque.
void start_child(struct brood_worker_slot *slot, struct launch *launch);
// Runs all groups of a launch that never waits, with no team.
void start_alone(struct brood_worker_slot *slot, struct launch *launch);
// Runs groups for a team that the slot has joined.
void start_in_team(struct brood_worker_slot *slot, struct team *team);
// Runs until the launch has no more groups, or parks the activation on the slot.
void activation_run(struct brood_worker_slot *slot, struct activation *activation);
// Ends the activation that was running when the slot caught a fault, and starts no more of its launch.
void abandon_faulted(struct brood_worker_slot *slot);
// Frees the slot's spare activations whose frames are larger than this.
void free_spare_activations(struct brood_worker_slot *slot, uint64_t frame_bytes);

// ---- batch.c

void end_batches(struct activation *activation);

// Call when a chunk has ended, in whatever way.
static inline void settle_batches(struct activation *activation) {
    if (unlikely(activation->batches[0].pipe || activation->batches[1].pipe ||
                 (activation->batches[0].callers_left | activation->batches[1].callers_left)))
        end_batches(activation);
}

// ---- room.c

// Call when the slot has no cell of a class left. It may run the parent's children, and their kin.
void make_room(struct activation *parent, unsigned cell_class);

// ---- team.c

// Returns a closed team that nobody has joined, or NULL for lack of memory. It has several parts
// only if all slots are expected to join. With one part, its groups start in order.
struct team *team_create(struct brood_pool *pool, struct launch *launch, bool expects_all);
bool team_has_groups(const struct team *team);
// Puts the team on the open list. The caller holds the pool's lock.
void team_open(struct brood_pool *pool, struct team *team);
// Lets other slots join a team that has been running alone.
void team_share(struct brood_pool *pool, struct team *team);
// Joins the oldest open team that passes the filter and that the slot may run.
struct team *team_join(struct brood_worker_slot *slot, enum team_filter filter, unsigned *vacancies);
// Takes some groups that follow each other, and returns how many.
uint64_t team_claim(struct brood_pool *pool, struct activation *activation, uint64_t *first);
// Leaves for good, after which no more groups start. The last to leave ends the launch.
void team_leave(struct brood_worker_slot *slot, struct team *team, struct held *held);
// Adds the children that the team holds for now to those given.
void team_collect_for_now(struct team *team, struct held *held);
// Makes the children that are held for now ready, on their home slot.
void release_for_now(struct brood_worker_slot *slot, struct brood_worker_slot *home, struct held *held);
// Makes the held children fail, without running or waiting, once they are released.
void cancel_held(struct held *held);
// Makes all the held children ready, on their home slot.
void release_all(struct brood_worker_slot *slot, struct brood_worker_slot *home, struct held *held);
