// Pipes. Each end has two positions in a ring of slots: how far it has reserved, and how far it
// has committed without a gap. An end may reserve up to what the other has committed.
//
// Only the holder of the reservation at the committed position may move it, so a commit in its turn
// is a plain store. A commit before its turn is parked, and waits for nothing. Once the gap has
// closed, whoever next needs the position takes the parked commit up.
//
// After the ring comes as much again, which lets the reservation that wraps round use adjacent
// memory. Its part beyond the ring is copied in when a reader reserves, and out when a writer commits.
//
// An atomic reservation costs several times the rest of a plain call. So the only group of a launch,
// if it makes many plain calls, leases the end, and others wait until it next calls or gives way.
#include "pipe.h"

_Static_assert(sizeof(struct pipe) == BROOD_PIPE_HEADER_BYTES, "the library must find the slots");
_Static_assert(offsetof(struct pipe, ends[0].lease) == BROOD_LEASE_OFFSET(0) &&
                   offsetof(struct pipe, ends[1].lease) == BROOD_LEASE_OFFSET(1),
               "the library must find the leases");

static uint64_t slots_bytes(uint32_t packet_bytes, uint32_t capacity) {
    return round_up(2 * (uint64_t)capacity * packet_bytes, _Alignof(struct span));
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
    struct span *parked = (struct span *)(pipe->slots + slots_bytes(packet_bytes, capacity));
    for (int i = 0; i < 2; i++) {
        // Laps start just short of wrapping, so that wrapping is the common case and not a rare one.
        pipe->ends[i].reserved = pipe->ends[i].lease.committed = pipe->ends[i].known_limit = -2 * LAP;
        pipe->ends[i].lease.packet_bytes = packet_bytes;
        pipe->ends[i].first_parked_slot = NO_SLOT;
        pipe->ends[i].parked = parked + i * max_parked(capacity);
    }
}

static void remove_parked(struct end *end, uint32_t index) {
    end->parked_count--;
    memmove(&end->parked[index], &end->parked[index + 1],
            (end->parked_count - index) * sizeof(struct span));
}

// Adds a span to the parked and joins it to its neighbours, unless it overlaps one of them.
static void park(struct pipe *pipe, struct end *end, uint32_t origin, struct span span) {
    struct span *parked = end->parked;
    uint64_t start = slots_after(pipe, origin, span.slot);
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
static uint64_t take_up_and_unlock(struct pipe *pipe, struct end *end, uint64_t position) {
    if (end->parked_count > 0 && end->parked[0].slot == (uint32_t)position) {
        position = advance(pipe, position, end->parked[0].count);
        remove_parked(end, 0);
        store_release(&end->lease.committed, position);
    }
    store_release(&end->first_parked_slot, end->parked_count > 0 ? end->parked[0].slot : NO_SLOT);
    spin_unlock(&end->lock);
    return position;
}

static inline uint64_t committed_position(struct pipe *pipe, enum brood_pipe_end which) {
    struct end *end = &pipe->ends[which];
    uint32_t first_parked = load_acquire(&end->first_parked_slot);
    uint64_t position = load_acquire(&end->lease.committed);
    if (first_parked != (uint32_t)position)
        return position;
    spin_lock(&end->lock);
    return take_up_and_unlock(pipe, end, load_acquire(&end->lease.committed));
}

// Tells how many packets the end could reserve at a position: all that there are, if fewer than
// it wants.
static inline uint64_t room(struct pipe *pipe, enum brood_pipe_end which, uint64_t position,
                            uint64_t wanted) {
    struct end *end = &pipe->ends[which];
    int64_t known = distance(pipe, position, load_acquire(&end->known_limit));
    if (known >= (int64_t)wanted)
        return known;
    uint64_t limit = committed_position(pipe, !which);
    if (which == BROOD_WRITE_END)
        limit += LAP;
    int64_t actual = distance(pipe, position, limit);
    if (actual != known)
        store_release(&end->known_limit, limit);
    return actual > 0 ? actual : 0;
}

static inline bool try_claim(struct pipe *pipe, enum brood_pipe_end which, uint64_t position,
                             uint32_t count) {
    if (atomic_compare_exchange_strong(&pipe->ends[which].reserved, &position,
                                       advance(pipe, position, count)))
        return true;
    pipe_back_off(pipe, &pipe->ends[which]);
    return false;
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

// Ends a lease, and takes it off the holder's list.
static void end_lease(struct brood_lease **link) {
    struct end *end = (struct end *)*link;
    *link = end->lease.next;
    store_relaxed(&end->lease.holder, NULL);
    store_release(&end->reserved, load_relaxed(&end->lease.committed));
}

void brood_pipe_end_leases(struct brood_context *context) {
    while (context->leases)
        end_lease(&context->leases);
}

// The context may be NULL if the caller holds no lease. One that waits holds none, so that no two
// wait for each other.
static inline uint64_t reserved_position(struct brood_context *context, struct end *end) {
    uint64_t position;
    while (unlikely((position = load_acquire(&end->reserved)) == LEASED)) {
        if (context)
            brood_pipe_end_leases(context);
        store_relaxed(&end->lease.contested, true);
        sched_yield();
    }
    return position;
}

ALWAYS_INLINE struct span claim(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                                uint32_t packet_bytes, uint32_t multiple, uint32_t max_count) {
    if (unlikely(packet_bytes != pipe->packet_bytes))
        return (struct span){0};
    for (;;) {
        uint64_t position = reserved_position(context, &pipe->ends[which]);
        uint32_t count = smaller(room(pipe, which, position, max_count), max_count);
        if (unlikely(count < max_count))
            count -= count % multiple;
        if (count == 0 || try_claim(pipe, which, position, count))
            return (struct span){position, count};
    }
}

struct span pipe_claim(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                       uint32_t packet_bytes, uint32_t multiple, uint32_t max_count) {
    return claim(context, pipe, which, packet_bytes, multiple, max_count);
}

// Returns 0 if it cannot reserve a single multiple.
ALWAYS_INLINE uint64_t reserve(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                               uint32_t packet_bytes, uint32_t multiple, uint32_t max_count) {
    struct span span = claim(context, pipe, which, packet_bytes, multiple, max_count);
    return span.count > 0 ? grant(pipe, which, span.slot, span.count) : 0;
}

uint64_t brood_pipe_reserve_some(void *pipe, enum brood_pipe_end end, uint32_t packet_bytes,
                                 uint32_t packets) {
    return reserve(NULL, pipe, end, packet_bytes, 1, packets);
}

static inline bool deserves_lease(struct activation *activation) {
    enum { CALLS_BEFORE_LEASE = 16 };
    const uint64_t *groups = activation->group.num_groups;
    return (groups[0] | groups[1] | groups[2]) == 1 && ++activation->plain_pipe_calls > CALLS_BEFORE_LEASE;
}

// Takes a lease for more than the given packets, if the end has room and no open reservation.
// It stops short of the ring's last slot, so that the holder never has to start a lap.
static bool try_lease(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                      uint64_t packets) {
    struct end *end = &pipe->ends[which];
    uint64_t position = load_acquire(&end->lease.committed);
    if (load_relaxed(&end->lease.contested) || load_relaxed(&end->reserved) != position)
        return false;
    uint64_t left = smaller(room(pipe, which, position, packets + 1), pipe->capacity - (uint32_t)position - 1);
    if (left <= packets || !atomic_compare_exchange_strong(&end->reserved, &position, LEASED))
        return false;
    store_relaxed(&end->lease.holder, context);
    end->lease.packets_left = left;
    end->lease.next = context->leases;
    context->leases = &end->lease;
    return true;
}

uint64_t brood_pipe_reserve_plain(struct brood_context *context, void *handle, enum brood_pipe_end which,
                                  uint32_t packet_bytes, uint32_t packets) {
    struct pipe *pipe = handle;
    struct brood_lease *lease = &pipe->ends[which].lease, **link = &context->leases;
    while (*link && *link != lease)
        link = &(*link)->next;
    if (*link)
        end_lease(link);
    if (packet_bytes == pipe->packet_bytes && deserves_lease(activation_of(context)) &&
        try_lease(context, pipe, which, packets))
        return reservation_of(load_relaxed(&lease->committed), packets);
    return reserve(context, pipe, which, packet_bytes, 1, packets);
}

uint64_t brood_pipe_reserve(void *pipe, enum brood_pipe_end end, uint32_t packet_bytes,
                            uint32_t packets) {
    if (packets == 0)
        return 0;
    uint64_t reservation = reserve(NULL, pipe, end, packet_bytes, packets, packets);
    return reservation ? reservation : BROOD_NO_RESERVATION;
}

// Sums the requests that fit, each in its turn.
static uint64_t total_that_fits(const uint64_t *requests, uint32_t count, uint64_t space) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        if (requests[i] <= space - total)
            total += requests[i];
    return total;
}

void brood_pipe_reserve_each(void *handle, enum brood_pipe_end which, uint32_t packet_bytes,
                             uint64_t *words, uint32_t count) {
    struct pipe *pipe = handle;
    uint64_t wanted = total_that_fits(words, count, UINT64_MAX), position, total;
    do {
        position = reserved_position(NULL, &pipe->ends[which]);
        uint64_t space = packet_bytes == pipe->packet_bytes ? room(pipe, which, position, wanted) : 0;
        total = space >= wanted ? wanted : total_that_fits(words, count, space);
    } while (total > 0 && !try_claim(pipe, which, position, total));

    for (uint32_t i = 0; i < count; i++) {
        uint32_t packets = words[i];
        if (packets > total) {
            words[i] = BROOD_NO_RESERVATION;
            continue;
        }
        words[i] = grant(pipe, which, position, packets);
        position = advance(pipe, position, packets);
        total -= packets;
    }
}

// Counts the packets that are reserved from the committed position on.
static inline int64_t outstanding(struct pipe *pipe, struct end *end, uint64_t position) {
    uint64_t reserved = load_relaxed(&end->reserved);
    return reserved == LEASED ? 0 : distance(pipe, position, reserved);
}

static __attribute__((noinline)) void commit_out_of_turn(struct pipe *pipe, struct end *end,
                                                         struct span span) {
    spin_lock(&end->lock);
    uint64_t position = load_acquire(&end->lease.committed);
    if ((int64_t)slots_after(pipe, position, span.slot) + span.count <= outstanding(pipe, end, position))
        park(pipe, end, position, span);
    take_up_and_unlock(pipe, end, position);
}

bool pipe_commit(struct pipe *pipe, enum brood_pipe_end which, struct span span) {
    struct end *end = &pipe->ends[which];
    uint64_t position = load_acquire(&end->lease.committed);
    bool in_turn = (uint32_t)position == span.slot && span.count <= outstanding(pipe, end, position);
    if (in_turn)
        store_release(&end->lease.committed, advance(pipe, position, span.count));
    else
        commit_out_of_turn(pipe, end, span);
    return in_turn;
}

static inline void commit(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                          struct span span) {
    if (span.count > 0 && !batch_holds_commit(context, pipe, which, span) && !pipe_commit(pipe, which, span))
        pipe_back_off(pipe, &pipe->ends[which]);
}

// Ends the use of a reservation's memory, and tells whether it has anything to commit.
static inline bool conclude(struct pipe *pipe, enum brood_pipe_end which, uint64_t reservation,
                            struct span *span) {
    *span = (struct span){BROOD_RESERVED_SLOT(reservation), BROOD_RESERVED_COUNT(reservation)};
    if (span->count - 1 >= pipe->capacity || span->slot >= pipe->capacity)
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

uint32_t brood_pipe_packets(void *handle) {
    struct pipe *pipe = handle;
    uint64_t read = load_acquire(&pipe->ends[BROOD_READ_END].reserved);
    if (read == LEASED)
        read = load_acquire(&pipe->ends[BROOD_READ_END].lease.committed);
    uint64_t written = committed_position(pipe, BROOD_WRITE_END);
    return smaller(distance(pipe, read, written), pipe->capacity);
}

uint32_t brood_pipe_capacity(void *pipe) { return ((struct pipe *)pipe)->capacity; }
