// Pipes. Each end has two positions in a ring of slots: how far it has reserved, and how far it
// has committed without a gap. An end may reserve up to what the other has committed.
//
// Only the holder of the reservation at the committed position may move it, so a commit in its turn
// is a plain store. A commit before its turn is parked, and waits for nothing. Once the gap has
// closed, whoever next needs the position takes the parked commit up.
//
// The ring is a power of two, and may be longer than the pipe's capacity. After it comes room for the reservation that
// wraps round to use adjacent memory. That part is copied in when a reader reserves, and out when a writer commits.
#include "pipe.h"
#include "stage.h"

_Static_assert(sizeof(struct pipe) == BROOD_PIPE_HEADER_BYTES, "the library must find the slots");
_Static_assert(sizeof(struct end) == BROOD_PIPE_END_BYTES && offsetof(struct pipe, ends[0].shared.committed) == 0,
               "compiled code must find the ends");
_Static_assert(offsetof(struct brood_context, progressed) == BROOD_CONTEXT_PROGRESSED &&
                   offsetof(struct brood_context, exhausted) == BROOD_CONTEXT_EXHAUSTED,
               "compiled code must find its fields");

// A shallow pipe gets a longer ring, so that few runs of packets are cut by its end.
static uint64_t ring_slots(uint32_t packet_bytes, uint32_t capacity) {
    enum { MIN_RING_BYTES = 1 << 10 };
    uint64_t slots = 1;
    while (slots < capacity || slots * packet_bytes < MIN_RING_BYTES)
        slots *= 2;
    return slots;
}

static uint64_t slots_bytes(uint32_t packet_bytes, uint32_t capacity) {
    return round_up((ring_slots(packet_bytes, capacity) + capacity) * packet_bytes, _Alignof(struct span));
}

static uint64_t max_parked(uint32_t capacity) { return capacity / 2 + 2; }

uint64_t brood_pipe_bytes(uint32_t packet_bytes, uint32_t capacity) {
    return sizeof(struct pipe) + slots_bytes(packet_bytes, capacity) +
           2 * max_parked(capacity) * sizeof(struct span);
}

void brood_pipe_init(void *memory, uint32_t packet_bytes, uint32_t capacity) {
    struct pipe *pipe = memset(memory, 0, sizeof *pipe);
    pipe->packet_bytes = packet_bytes;
    pipe->capacity = capacity;
    pipe->slot_mask = ring_slots(packet_bytes, capacity) - 1;
    struct span *parked = (struct span *)(pipe->slots + slots_bytes(packet_bytes, capacity));
    for (int i = 0; i < 2; i++) {
        pipe->ends[i].shared.first_parked_slot = BROOD_NO_SLOT;
        pipe->ends[i].shared.slot_mask = pipe->slot_mask;
        pipe->ends[i].parked = parked + i * max_parked(capacity);
        pipe->ends[i].pipe = pipe;
    }
    pipe->ends[BROOD_WRITE_END].shared.lead = capacity;
}

static void remove_parked(struct end *end, uint32_t index) {
    end->parked_count--;
    memmove(&end->parked[index], &end->parked[index + 1],
            (end->parked_count - index) * sizeof(struct span));
}

// Adds a span to the parked and joins it to its neighbours, unless it overlaps one of them.
static void park(struct pipe *pipe, struct end *end, int64_t origin, struct span span) {
    struct span *parked = end->parked;
    int64_t start = slots_after(pipe, origin, span.slot);
    uint32_t at = end->parked_count;
    while (at > 0 && slots_after(pipe, origin, parked[at - 1].slot) > start)
        at--;
    int64_t gap_before = 1, gap_after = 1;
    if (at > 0)
        gap_before = start - slots_after(pipe, origin, parked[at - 1].slot) - parked[at - 1].count;
    if (at < end->parked_count)
        gap_after = slots_after(pipe, origin, parked[at].slot) - start - span.count;
    if (gap_before < 0 || gap_after < 0)
        return;

    if (gap_after == 0) {
        span.count += parked[at].count;
        remove_parked(end, at);
    }
    if (gap_before == 0) {
        parked[at - 1].count += span.count;
        return;
    }
    memmove(&parked[at + 1], &parked[at], (end->parked_count++ - at) * sizeof span);
    parked[at] = span;
}

// Moves the committed position past the first parked span, if that is its turn, and returns it.
static int64_t take_up_and_unlock(struct pipe *pipe, struct end *end, int64_t position) {
    if (end->parked_count > 0 && end->parked[0].slot == slot_at(pipe, position)) {
        position += end->parked[0].count;
        remove_parked(end, 0);
        store_release(&end->shared.committed, position);
    }
    store_release(&end->shared.first_parked_slot, end->parked_count > 0 ? (int64_t)end->parked[0].slot : BROOD_NO_SLOT);
    spin_unlock(&end->lock);
    return position;
}

static inline void mend_if_abandoned(struct end *end) {
    if (unlikely(load_relaxed(&end->abandoned) > 0))
        pipe_mend(end);
}

static inline int64_t committed_position(struct pipe *pipe, enum brood_pipe_end which) {
    struct end *end = &pipe->ends[which];
    mend_if_abandoned(end);
    int64_t first_parked = load_acquire(&end->shared.first_parked_slot);
    int64_t position = load_acquire(&end->shared.committed);
    if (first_parked != slot_at(pipe, position))
        return position;
    spin_lock(&end->lock);
    return take_up_and_unlock(pipe, end, load_acquire(&end->shared.committed));
}

// Tells how many packets the end could reserve at a position: all that there are, if fewer than
// it wants.
static inline uint64_t room(struct pipe *pipe, enum brood_pipe_end which, int64_t position, uint64_t wanted) {
    struct brood_end *end = &pipe->ends[which].shared;
    int64_t known = load_acquire(&end->known_limit);
    if (known - position >= (int64_t)wanted)
        return known - position;
    int64_t limit = committed_position(pipe, !which) + end->lead;
    if (limit != known)
        store_release(&end->known_limit, limit);
    return limit > position ? limit - position : 0;
}

uint64_t pipe_room(struct end *end) {
    mend_if_abandoned(end);
    int64_t position = load_acquire(&end->shared.reserved);
    if (position == BROOD_LEASED)
        position = load_acquire(&end->shared.committed);
    int64_t limit = committed_position(end->pipe, !which_end(end)) + end->shared.lead;
    return limit > position ? smaller(limit - position, end->pipe->capacity) : 0;
}

// The host passes no activation.
static inline bool try_claim(struct activation *activation, struct end *end, int64_t position, uint32_t count) {
    if (!atomic_compare_exchange_strong(&end->shared.reserved, &position, position + count)) {
        pipe_back_off(end);
        return false;
    }
    if (activation)
        count_open(&activation->accounts, end, count);
    return true;
}

// Workers take turns along the ring, in pieces too short for the processor to see a stream.
static inline void fetch(const struct pipe *pipe, uint32_t slot, uint32_t count) {
    enum { LINE_BYTES = 64, MAX_FETCHED_BYTES = 8 << 10 };
    const char *first = pipe->slots + (uint64_t)slot * pipe->packet_bytes;
    uint64_t bytes = smaller((uint64_t)count * pipe->packet_bytes, MAX_FETCHED_BYTES);
    for (uint64_t offset = 0; offset + LINE_BYTES <= bytes; offset += LINE_BYTES)
        __builtin_prefetch(first + offset);
}

static inline uint64_t grant(struct pipe *pipe, enum brood_pipe_end which, uint32_t slot,
                             uint32_t count) {
    fetch(pipe, slot, count);
    return pipe_grant(pipe, which, (struct span){slot, count});
}

static inline int64_t reserved_position(struct brood_pool *pool, struct activation *activation, struct end *end) {
    mend_if_abandoned(end); // the last of a failed launch's reservations may have ended with no look at the others
    int64_t position = load_acquire(&end->shared.reserved);
    return unlikely(position == BROOD_LEASED) ? await_lease(pool, activation, end) : position;
}

ALWAYS_INLINE struct span claim(struct brood_pool *pool, struct activation *activation, struct pipe *pipe,
                                enum brood_pipe_end which, uint32_t multiple, uint32_t max_count) {
    for (;;) {
        int64_t position = reserved_position(pool, activation, &pipe->ends[which]);
        uint32_t count = smaller(room(pipe, which, position, max_count), max_count);
        if (unlikely(count < max_count))
            count -= count % multiple;
        if (count == 0 || try_claim(activation, &pipe->ends[which], position, count))
            return (struct span){slot_at(pipe, position), count};
    }
}

struct span pipe_claim(struct activation *activation, struct pipe *pipe, enum brood_pipe_end which,
                       uint32_t packet_bytes, uint32_t multiple, uint32_t max_count) {
    if (unlikely(packet_bytes != pipe->packet_bytes))
        return (struct span){0};
    return claim(activation->slot->pool, activation, pipe, which, multiple, max_count);
}

// Serves a holder, unless the packets would wrap round the ring.
static inline bool reserve_leased(struct pipe *pipe, enum brood_pipe_end which, uint32_t packets, struct span *span) {
    int64_t position = load_relaxed(&pipe->ends[which].shared.committed);
    *span = (struct span){slot_at(pipe, position), smaller(room(pipe, which, position, packets), packets)};
    return span->slot + (uint64_t)span->count <= pipe->slot_mask + 1;
}

uint64_t brood_pipe_reserve_plain(struct brood_context *context, void *handle, enum brood_pipe_end which,
                                  uint32_t packet_bytes, uint32_t packets) {
    struct activation *activation = activation_of(context);
    struct pipe *pipe = handle;
    struct end *end = &pipe->ends[which];
    if (unlikely(packet_bytes != pipe->packet_bytes || (activation->keeps_order && find_wait(context, end))))
        return 0;
    note_use(activation, end);
    struct span span;
    bool holds = load_relaxed(&end->shared.holder) == context || (activation->may_lease && try_lease(activation, end));
    if (!holds || !reserve_leased(pipe, which, packets, &span)) {
        if (holds)
            end_lease(activation, end);
        span = claim(activation->slot->pool, activation, pipe, which, 1, packets);
        activation->shared_calls += span.count > 0;
    }
    if (span.count < packets)
        note_wait(context, end, span.count, 1);
    return grant(pipe, which, span.slot, span.count);
}

uint32_t brood_pipe_would_block(struct brood_context *context) {
    struct end *end = (struct end *)context->exhausted;
    context->exhausted = NULL;
    if (load_relaxed(&end->shared.holder) != context || room(end->pipe, which_end(end), load_relaxed(&end->shared.committed), 1) > 0)
        return false;
    note_wait(context, end, 0, 1);
    return true;
}

uint64_t brood_pipe_reserve(struct brood_context *context, void *handle, enum brood_pipe_end which,
                            uint32_t packet_bytes, uint32_t packets) {
    struct pipe *pipe = handle;
    if (packets == 0)
        return 0;
    note_use(activation_of(context), &pipe->ends[which]);
    struct span span = pipe_claim(activation_of(context), pipe, which, packet_bytes, packets, packets);
    if (span.count > 0)
        return grant(pipe, which, span.slot, span.count);
    note_wait(context, &pipe->ends[which], 0, packets);
    return BROOD_NO_RESERVATION;
}

// Sums the requests that fit, each in its turn.
static uint64_t total_that_fits(const uint64_t *requests, uint32_t count, uint64_t space) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        if (requests[i] <= space - total)
            total += requests[i];
    return total;
}

void brood_pipe_reserve_each(struct brood_context *context, void *handle, enum brood_pipe_end which,
                             uint32_t packet_bytes, uint64_t *words, uint32_t count) {
    struct activation *activation = activation_of(context);
    struct pipe *pipe = handle;
    struct end *end = &pipe->ends[which];
    note_use(activation, end);
    uint64_t wanted = total_that_fits(words, count, UINT64_MAX), position, total;
    do {
        position = reserved_position(activation->slot->pool, activation, end);
        uint64_t space = packet_bytes == pipe->packet_bytes ? room(pipe, which, position, wanted) : 0;
        total = space >= wanted ? wanted : total_that_fits(words, count, space);
    } while (total > 0 && !try_claim(activation, end, position, total));

    for (uint32_t i = 0; i < count; i++) {
        uint32_t packets = words[i];
        if (packets > total) {
            words[i] = BROOD_NO_RESERVATION;
            note_wait(context, end, 0, packets);
            continue;
        }
        words[i] = grant(pipe, which, slot_at(pipe, position), packets);
        position += packets;
        total -= packets;
    }
}

// Counts the packets that are reserved from the committed position on.
static inline int64_t outstanding(struct end *end, int64_t position) {
    int64_t reserved = load_relaxed(&end->shared.reserved);
    return reserved == BROOD_LEASED ? 0 : reserved - position;
}

OUT_OF_LINE void commit_out_of_turn(struct pipe *pipe, struct end *end,
                                                         struct span span) {
    spin_lock(&end->lock);
    int64_t position = load_acquire(&end->shared.committed);
    if (slots_after(pipe, position, span.slot) + span.count <= outstanding(end, position))
        park(pipe, end, position, span);
    take_up_and_unlock(pipe, end, position);
    mend_if_abandoned(end);
}

bool pipe_commit(struct activation *activation, struct pipe *pipe, enum brood_pipe_end which, struct span span) {
    struct end *end = &pipe->ends[which];
    if (activation)
        count_open(&activation->accounts, end, -(int64_t)span.count);
    int64_t position = load_acquire(&end->shared.committed);
    bool in_turn = slot_at(pipe, position) == span.slot && span.count <= outstanding(end, position);
    if (in_turn)
        store_release(&end->shared.committed, position + span.count);
    else
        commit_out_of_turn(pipe, end, span);
    return in_turn;
}

static inline void commit(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                          struct span span) {
    struct activation *activation = activation_of(context);
    if (span.count > 0 && !batch_holds_commit(activation, pipe, which, span) && !pipe_commit(activation, pipe, which, span))
        pipe_back_off(&pipe->ends[which]);
}

// Ends the use of a reservation's memory, and tells whether it has anything to commit.
static inline bool conclude(struct pipe *pipe, enum brood_pipe_end which, uint64_t reservation,
                            struct span *span) {
    *span = (struct span){BROOD_RESERVED_SLOT(reservation), BROOD_RESERVED_COUNT(reservation)};
    if (span->count - 1 >= pipe->capacity || span->slot > pipe->slot_mask)
        return false;
    if (which == BROOD_WRITE_END)
        mirror(pipe, which, *span);
    return true;
}

void brood_pipe_commit(struct brood_context *context, void *pipe, enum brood_pipe_end end, uint64_t reservation) {
    struct span span;
    if (conclude(pipe, end, reservation, &span))
        commit(context, pipe, end, span);
}

void brood_pipe_commit_each(struct brood_context *context, void *pipe, enum brood_pipe_end end,
                            const uint64_t *reservations, uint32_t count) {
    struct span joined = {0}, span;
    for (uint32_t i = 0; i < count; i++) {
        if (conclude(pipe, end, reservations[i], &span) && !join(pipe, &joined, span)) {
            commit(context, pipe, end, joined);
            joined = span;
        }
    }
    commit(context, pipe, end, joined);
}

uint32_t brood_pipe_packets(void *pipe) { return pipe_room(&((struct pipe *)pipe)->ends[BROOD_READ_END]); }

uint32_t brood_pipe_capacity(void *pipe) { return ((struct pipe *)pipe)->capacity; }

// ---- For the host.

static uint64_t reserve_for_host(struct brood_pool *pool, struct pipe *pipe, enum brood_pipe_end which, uint32_t packets) {
    return pipe_grant(pipe, which, claim(pool, NULL, pipe, which, 1, packets));
}

uint64_t brood_pipe_reserve_idle(void *pipe, enum brood_pipe_end end, uint32_t packets) {
    return reserve_for_host(NULL, pipe, end, packets);
}

void brood_pipe_commit_idle(void *pipe, enum brood_pipe_end end, uint64_t reservation) {
    struct span span;
    if (conclude(pipe, end, reservation, &span))
        pipe_commit(NULL, pipe, end, span);
}

uint32_t brood_pipe_transfer(struct brood_pool *pool, void *handle, enum brood_pipe_end end, void *packets, uint64_t bytes) {
    struct pipe *pipe = handle;
    uint64_t reservation = reserve_for_host(pool, pipe, end, smaller(bytes / pipe->packet_bytes, pipe->capacity));
    uint64_t count = BROOD_RESERVED_COUNT(reservation);
    if (count == 0)
        return 0;
    char *slots = packet_at(pipe, BROOD_RESERVED_SLOT(reservation));
    memcpy(end == BROOD_READ_END ? packets : slots, end == BROOD_READ_END ? slots : packets, count * pipe->packet_bytes);
    brood_pipe_commit_idle(pipe, end, reservation);
    rouse_dormant(pool);
    return count;
}
