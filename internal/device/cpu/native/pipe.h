// The layout of a pipe, and what the files that work on it share.
#pragma once

#include <string.h>

#include "activation.h"

// A position has its slot in the low half and its lap, which wraps freely, in the high half.
#define LAP ((uint64_t)1 << 32)
#define NO_SLOT UINT32_MAX
// Stands in for the reserved position of a leased end.
#define LEASED UINT64_MAX

struct unread {
    struct span span;
    struct unread *next;
};

struct end {
    OWN_CACHE_LINE struct brood_lease lease;
    _Atomic uint64_t reserved;
    _Atomic uint64_t known_limit; // an old copy of the limit, which spares the other end's cache line
    spinlock lock;                // guards the parked
    _Atomic uint32_t first_parked_slot;
    uint32_t parked_count;
    struct span *parked; // in ring order, with gaps between them
    // Packets that failed launches have reserved ahead and not read, the latest in the ring first.
    struct unread *unread;
};

struct pipe {
    uint32_t packet_bytes, capacity;
    struct end ends[2];
    OWN_CACHE_LINE char slots[];
};

static inline uint64_t advance(const struct pipe *pipe, uint64_t position, uint32_t count) {
    if ((uint64_t)(uint32_t)position + count < pipe->capacity)
        return position + count;
    return position + count - pipe->capacity + LAP;
}

static inline int64_t distance(const struct pipe *pipe, uint64_t from, uint64_t to) {
    int64_t laps = (int64_t)((to & -LAP) - (from & -LAP)) >> 32;
    return laps * pipe->capacity + (int64_t)(uint32_t)to - (int64_t)(uint32_t)from;
}

static inline uint64_t reservation_of(uint32_t slot, uint32_t count) {
    return (uint64_t)count << 32 | slot;
}

// How far a slot lies after another, going round the ring.
static inline uint64_t slots_after(const struct pipe *pipe, uint32_t from, uint32_t slot) {
    return slot >= from ? slot - from : (uint64_t)slot + pipe->capacity - from;
}

// Lengthens a span by one that follows it, and tells whether that one does.
static inline bool join(const struct pipe *pipe, struct span *span, struct span next) {
    if (span->count == 0 || slots_after(pipe, span->slot, next.slot) != span->count)
        return false;
    span->count += next.count;
    return true;
}

// Copies the part of a span that lies beyond the ring: in for a reader, out for a writer.
static inline void mirror(struct pipe *pipe, enum brood_pipe_end which, struct span span) {
    uint64_t end = (uint64_t)span.slot + span.count;
    if (!unlikely(end > pipe->capacity))
        return;
    char *beyond = pipe->slots + (uint64_t)pipe->capacity * pipe->packet_bytes;
    size_t bytes = (end - pipe->capacity) * pipe->packet_bytes;
    if (which == BROOD_READ_END)
        memcpy(beyond, pipe->slots, bytes);
    else
        memcpy(pipe->slots, beyond, bytes);
}

// Readies claimed slots for their user, and returns their reservation.
static inline uint64_t pipe_grant(struct pipe *pipe, enum brood_pipe_end which, struct span span) {
    if (which == BROOD_READ_END)
        mirror(pipe, which, span);
    return reservation_of(span.slot, span.count);
}

// ---- pipe.c

// Claims as large a multiple of some packets as it can, up to the most. That may be none.
struct span pipe_claim(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                       uint32_t packet_bytes, uint32_t multiple, uint32_t max_count);
// Tells whether the commit came in its turn.
bool pipe_commit(struct pipe *pipe, enum brood_pipe_end which, struct span span);

// ---- backoff.c

// Follows a lost race or a commit out of turn. Backs off for a while, if the end has been moving
// faster without this worker slot.
void pipe_back_off(struct pipe *pipe, const struct end *end);

// ---- pipe_failure.c

// Undoes the claim of slots that no item was given, at once or when the reservations are dropped.
void pipe_give_back(struct pipe *pipe, enum brood_pipe_end which, struct span span);

// ---- batch.c

// Tells whether a batched reservation has taken a commit, to make it later. The context may be NULL.
bool batch_holds_commit(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                        struct span span);
