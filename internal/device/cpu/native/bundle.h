// Small children travel and run in bundles: one cell of the arena, with a record for each. A kernel appends
// the records itself. The scheduler sees a bundle as one launch, whose children share its scope.
#pragma once

#include "activation.h"

static inline char *first_record(struct launch *bundle, const struct brood_kernel *kernel) {
    return (char *)bundle + round_up(offsetof(struct launch, tail) + sizeof bundle->tail, larger(kernel->argument_alignment, 8));
}

static inline uint32_t count_records(const struct launch *bundle, const char *tail) {
    return (uint32_t)(tail - bundle->head) / (uint32_t)bundle->kernel->bundling.record_bytes;
}

static inline bool has_loops(const struct brood_kernel *kernel) { return !(kernel->flags & BROOD_KERNEL_HAS_NO_LOOPS); }

static inline bool is_surely_short(const struct brood_kernel *kernel) {
    return kernel->bundling.run_in_turn || (!has_loops(kernel) && kernel->bundling.dimensions == 0);
}

static inline bool is_likely_long(const struct brood_worker_slot *slot, const struct brood_kernel *kernel) {
    return slot->has_long_children && !is_surely_short(kernel);
}

static inline bool has_several(const struct launch *bundle, const char *tail) {
    return tail > bundle->head + bundle->kernel->bundling.record_bytes;
}

static inline unsigned last_site(uint32_t sites) { return 31 - __builtin_clz(sites); }

// ---- bundle.c

// Moves the records from one on to a bundle of their own, and returns that, or NULL if the arena is short.
struct launch *bundle_split(struct brood_worker_slot *slot, struct launch *bundle, char *from);
// Returns the bundle in the smallest cell that holds it, since it may have to wait for long.
struct launch *bundle_shrink(struct brood_worker_slot *slot, struct launch *bundle);
// Ends the filling of a site's bundle, and returns that.
struct launch *detach_bundle(struct activation *parent, unsigned site);
void close_open_bundles(struct activation *parent, unsigned flag_set);

enum { ANY_FLAGS = 1 << NO_WAIT | 1 << WAIT_KERNEL | 1 << WAIT_WORK_GROUP };

// Makes the parent hold the bundles that it is filling, for some flags.
static inline void close_bundles(struct activation *parent, unsigned flag_set) {
    if (parent->open_sites)
        close_open_bundles(parent, flag_set);
}

// ---- bundle_share.c

// Moves parts of a bundle that is about to run to the deque, for other slots.
void bundle_share_out(struct brood_worker_slot *slot, struct launch *bundle);

// ---- bundle_turn.c

// Runs children of a bundle for a short while, and makes the rest ready again.
void start_bundle(struct brood_worker_slot *slot, struct launch *bundle);
// Ends a turn in which a fault has been caught. The children that had control are lost, with what they have enqueued.
void abandon_faulted_in_bundle(struct brood_worker_slot *slot, struct activation *activation);
