// The runtime's side of checking. Package internal/compiler/check makes the calls.
//
// Each word of watched memory has two stamps, of the last write and of a read, and so has each byte that is
// accessed alone. A stamp tells when an access was made, by which item and at which site. Time passes in ticks, which a group
// takes in segments, so a time also tells the group. No stamp is ever cleared: one from before the launch is just old.
#pragma once

#include "activation.h"
#include "check_calls.h"

typedef uint64_t stamp;

enum {
    // The flags of a stamp. The last two say that others made such an access too, in no order with this one.
    BY_ATOMIC = 1,
    BY_SEVERAL_ITEMS = 2,
    BY_SEVERAL_GROUPS = 4,
    STAMP_SITE_SHIFT = 3,
    STAMP_ITEM_SHIFT = 17,
    STAMP_TIME_SHIFT = 29,
    STAMP_SEGMENT_SHIFT = 35,

    MAX_SEGMENTS = 1 << 24, // of one launch by the host
    MAX_MEMBERS = 1 << 22,
    MIN_SUB_GROUP_SIZE = 8,
    WORD_BYTES = 4,
};

_Static_assert(BROOD_MAX_GROUP_SIZE <= 1 << (STAMP_TIME_SHIFT - STAMP_ITEM_SHIFT), "an item must fit a stamp");

static inline stamp time_of(stamp s) { return s & -((stamp)1 << STAMP_TIME_SHIFT); }
static inline uint32_t item_of(stamp s) { return (s - time_of(s)) >> STAMP_ITEM_SHIFT; }

// The stamps of some memory, by word or by byte.
struct cells {
    _Atomic stamp *writes, *reads;
    atomic_bool is_used;
};

struct watched {
    uint64_t start, bytes;
    struct cells of_words, of_bytes;
};

// A launch, a marker, or the launch by the host. It is kept until that one has ended.
struct member {
    struct member *next, *parent;
    // Where it was enqueued. The item's own accesses up to its time come first, and all of the group before the barrier's.
    struct segment *enqueuer;
    stamp enqueued_at, enqueuers_barrier;
    uint64_t parents_frame, parents_frame_bytes;
    _Atomic stamp started_at;
    uint64_t offset[3], global[3];
    uint16_t local[3];
    uint8_t dimensions, flags;
    uint32_t site, depth, wait_count;
    atomic_bool is_awaited; // something may wait for its end
    struct member *waits[];
};

// The first segment of a group stands for the group.
struct segment {
    union {
        struct member *member;
        struct segment *first;
    };
    uint64_t group;            // its linear id, or CONTINUED
    _Atomic stamp released_at; // its accesses up to this time have been released
};

#define CONTINUED UINT64_MAX

// A table of things that must be given back.
struct ledger {
    struct debt {
        struct debt *next;
        uint64_t key[2], count;
        struct brood_actor actor;
        struct member *member; // of an event, unless it is a user event
    } **buckets;
    size_t count, capacity;
    bool is_incomplete; // for lack of memory
};

struct brood_checker {
    bool is_full;
    uint64_t generation; // which no other launch of the process has
    struct brood_known_object *objects;
    uint64_t own_count, object_count;
    struct watched *spans;
    uint64_t span_count;
    char *shadow;
    uint64_t shadow_bytes;
    struct segment *segments;
    uint64_t first_segment;
    struct member root, overflow; // the second stands for all members past the limit
    atomic_bool is_exhausted, has_acquired;

    OWN_CACHE_LINE _Atomic uint64_t segment_count;
    OWN_CACHE_LINE spinlock lock; // guards the rest, but for the counts of findings
    struct member *members;
    uint64_t member_count;
    struct ledger events;
    uint32_t finding_count;
    struct brood_finding findings[BROOD_MAX_FINDINGS];
    _Atomic uint64_t finding_keys[2 * BROOD_MAX_FINDINGS];
    uint16_t finding_places[2 * BROOD_MAX_FINDINGS];
};

enum { HAS_ARRIVED = 1, HAS_ARRIVED_IN_SUB_GROUP = 2, HAS_ACQUIRED = 4 };

// The state of the group that an activation runs.
struct checked_group {
    struct brood_checked_group shared;
    struct brood_checker *checker;
    struct activation *activation;
    struct member *member;
    struct brood_object local_memory;
    struct watched local;
    uint64_t generation, local_capacity;
    uint32_t items;

    struct segment *segment; // NULL if races are not sought
    stamp now;
    // Accesses from these times on may be in no order with the group's: those since its last barriers, and since its segment and the host's launch began.
    stamp local_barrier, global_barrier, segment_start, root_start;
    stamp fenced_at;
    bool needs_tick, has_read_atomic, all_have_acquired;
    const struct member *predecessor; // the last that was found to come before this launch
    struct watched *recent_spans[16]; // by site

    uint32_t barrier_site, first_arrival, other_barrier_site, other_arrival;
    struct ledger reservations;
    stamp sub_group_barriers[BROOD_MAX_GROUP_SIZE / MIN_SUB_GROUP_SIZE][2]; // for global and local memory
    uint8_t item_flags[BROOD_MAX_GROUP_SIZE];
};

static inline uint32_t number_of(uint64_t site) { return site & BROOD_SITE_NUMBER; }
static inline uint32_t size_of(uint64_t site) { return site >> 32; }

// It points to the checker in the host's launch, and else to the member.
static inline void **last_argument(struct launch *launch) { return (void **)(launch_arguments(launch) + launch->kernel->argument_bytes) - 1; }

#define FOR_EACH_LANE(lane, mask) for (uint64_t rest = mask, lane; rest && (lane = __builtin_ctzll(rest), 1); rest &= rest - 1)

// ---- check_finding.c

// Counts a finding. If it is the first of its kind at its site, the checker keeps it.
void add_finding(struct brood_checker *checker, const struct brood_finding *finding);
// Tells whether such a finding is known, and then counts it.
bool count_again(struct brood_checker *checker, enum brood_finding_kind kind, uint32_t site);
struct brood_actor actor_in(const struct member *member, uint64_t group, uint32_t item, uint32_t site);
struct brood_actor actor_here(const struct checked_group *group, uint32_t item, uint32_t site);

// ---- check_ledger.c

// These return NULL if there is none, or no memory for one. A new debt has a count of 0.
struct debt *ledger_find(const struct ledger *ledger, uint64_t first, uint64_t second);
struct debt *ledger_add(struct ledger *ledger, uint64_t first, uint64_t second);
// Counts a debt down, and removes it at 0.
void ledger_repay(struct ledger *ledger, struct debt *debt);
// Empties the ledger. Unless the checker is NULL, each debt is a finding.
void ledger_close(struct ledger *ledger, struct brood_checker *checker, enum brood_finding_kind kind);

// ---- check_order.c

void start_clock(struct checked_group *group);
void tick(struct checked_group *group);
void release_accesses(struct checked_group *group);
void note_atomic(struct checked_group *group, uint64_t site, uint32_t item);
struct segment *group_of(const struct brood_checker *checker, stamp access);
// Tells whether an access since the last barrier, or by another group, comes before what an item does now.
bool is_ordered(struct checked_group *group, stamp access, uint32_t item, bool is_local);
void report_divergence(struct checked_group *group, uint32_t first, uint32_t end, uint64_t site);

// ---- check_family.c

// Tells whether an access by a group of another launch comes before this launch.
bool precedes_launch(struct checked_group *group, const struct segment *by, stamp access);
