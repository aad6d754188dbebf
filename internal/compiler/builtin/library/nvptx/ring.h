// The counters of a pipe, as one thread uses them on behalf of many.
//
// Thousands of warps may call at once, so nothing here retries a compare-and-swap: of each round of
// those only one would succeed. A commit leaves a stamp and waits for nobody. It is the other end
// that works out how far the commits reach, when what it knows is not enough.
#pragma once

#include "runtime.h"

typedef global struct brood_pipe *ring;
typedef enum { READ_END, WRITE_END } end;

// Packets are numbered from the making of the pipe.
struct span {
    ulong first;
    uint count;
};

static inline ulong relaxed(global ulong *counter) { return __atomic_load_n(counter, __ATOMIC_RELAXED); }
static inline ulong acquired(global ulong *counter) { return __atomic_load_n(counter, __ATOMIC_ACQUIRE); }

// The stamp of a reservation's first slot is the number of the packet after its last.
static inline global ulong *stamp_of(ring p, end e, uint slot) { return (global ulong *)p->stamps + (ulong)e * p->capacity + slot; }

// Returns the number of the first packet that an end has not committed, and shares it.
static inline ulong find_frontier(ring p, end e)
{
    global struct brood_pipe_end *counters = &p->ends[e];
    ulong known = acquired(&counters->frontier), frontier = acquired(&counters->committed);
    if (frontier != relaxed(&counters->reserved)) {
        frontier = known;
        for (ulong next; (next = acquired(stamp_of(p, e, frontier % p->capacity))) > frontier;)
            // A stamp from a later lap shows that another thread has been here.
            frontier = next - frontier <= p->capacity ? next : acquired(&counters->frontier);
    }
    if (frontier > known)
        __atomic_fetch_max(&counters->frontier, frontier, __ATOMIC_RELEASE);
    return frontier;
}

// Reserves from `least` to `most` packets, or none if there are fewer.
static inline struct span reserve(ring p, end e, uint min_count, uint max_count)
{
    global struct brood_pipe_end *counters = &p->ends[e];
    ulong lead = e == WRITE_END ? p->capacity : 0;
    for (;;) {
        ulong limit = acquired(&p->ends[!e].frontier) + lead, claimed = relaxed(&counters->claimed);
        if (claimed + max_count > limit) {
            ulong reserved = acquired(&counters->reserved);
            limit = find_frontier(p, !e) + lead;
            if (reserved + min_count > limit)
                return (struct span){0, 0};
            if (claimed + min_count > limit)
                continue; // another claim is about to be granted or taken back
        }
        ulong wanted = limit - claimed < max_count ? limit - claimed : max_count;
        claimed = __atomic_fetch_add(&counters->claimed, wanted, __ATOMIC_RELAXED);
        ulong granted = claimed + min_count > limit ? 0 : limit - claimed < wanted ? limit - claimed : wanted;
        if (granted < wanted)
            __atomic_fetch_sub(&counters->claimed, wanted - granted, __ATOMIC_RELAXED);
        // Claims may overtake each other on the way here, so each learns what the others knew.
        if (granted > 0)
            return (struct span){__atomic_fetch_add(&counters->reserved, granted, __ATOMIC_ACQ_REL), granted};
    }
}

// These two commit, after a release fence. Each reservation has its own stamp, but one call may
// count the packets of many.
static inline void stamp(ring p, end e, uint slot, struct span span)
{
    __atomic_store_n(stamp_of(p, e, slot), span.first + span.count, __ATOMIC_RELAXED);
}

static inline void count_committed(ring p, end e, ulong packets) { __atomic_fetch_add(&p->ends[e].committed, packets, __ATOMIC_RELAXED); }

static inline uint readable_packets(ring p)
{
    ulong taken = acquired(&p->ends[READ_END].reserved), packets = find_frontier(p, WRITE_END) - taken;
    return packets < p->capacity ? packets : p->capacity;
}
