// The part of a plain pipe call that needs no runtime while the group has a lease. This header is also C, in which
// ThreadSanitizer checks it together with the runtime.
#pragma once

typedef enum brood_pipe_end pipe_end;

// ---- The compiler calls these itself, for a loop that runs many steps with no test.

#define PEEK(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)

static inline global struct brood_end *end_of(brood_handle p, pipe_end end) {
    return (global struct brood_end *)((global char *)p + BROOD_PIPE_END_BYTES * end);
}

// Nobody else moves the position of a leased end, so its holder reads it plainly.
ulong __brood_gang_once_leased_slot(brood_handle p, pipe_end end) { return end_of(p, end)->committed & end_of(p, end)->slot_mask; }

static inline long slots_before_wrap(brood_handle p, pipe_end end) {
    return end_of(p, end)->slot_mask + 1 - __brood_gang_once_leased_slot(p, end);
}

// Counts the adjacent packets that the group's lease covers now. It reserves nothing.
long __brood_gang_once_window(brood_context_pointer group, brood_handle p, pipe_end end) {
    global struct brood_end *own = end_of(p, end);
    if (!LIKELY(PEEK(own->holder) == group))
        return 0;
    long position = own->committed, adjacent = slots_before_wrap(p, end);
    long limit = own->lead + __atomic_load_n(&end_of(p, !end)->committed, __ATOMIC_ACQUIRE);
    __atomic_store_n(&own->known_limit, limit, __ATOMIC_RELEASE);
    return __builtin_elementwise_min(limit - position, adjacent);
}

// Follows an empty window, and notes the wait if a call is sure to fail. The runtime sees to all but the simplest case.
bool __brood_gang_once_is_blocked(brood_context_pointer group, brood_handle p, pipe_end end) {
    global struct brood_end *own = end_of(p, end), *other = end_of(p, !end);
    if (!LIKELY(PEEK(own->holder) == group && group->wait_count == 0 &&
                __atomic_load_n(&other->first_parked_slot, __ATOMIC_ACQUIRE) == BROOD_NO_SLOT))
        return false;
    long threshold = own->committed + 1 - own->lead;
    if (!LIKELY(PEEK(other->committed) < threshold)) // another may just have taken up a parked commit
        return false;
    group->waits[0] = (struct brood_wait){other, threshold, 1};
    group->wait_count = 1;
    return true;
}

// ---- Once for each gang.

ulong __brood_gang_once_reserve_some(brood_context_pointer group, brood_handle p, pipe_end end,
                                     uint size, uint packets, ulong fixed_rate_ids) {
    ulong batched = fixed_rate_ids ? brood_pipe_take_for_items(group, fixed_rate_ids, p, end, size, 1, packets) : 0;
    if (batched)
        return batched;
    global struct brood_end *own = end_of(p, end);
    // The limit may come from another thread, which was about to reserve when the lease began.
    if (!LIKELY(PEEK(own->holder) == group && __atomic_load_n(&own->known_limit, __ATOMIC_ACQUIRE) - own->committed >= packets &&
                (packets == 1 || slots_before_wrap(p, end) >= packets))) {
        long window = __brood_gang_once_window(group, p, end);
        if (window == 0 && __brood_gang_once_is_blocked(group, p, end))
            return 0;
        if (window < packets)
            return brood_pipe_reserve_plain(group, p, end, size, packets);
    }
    return (ulong)packets << 32 | (uint)__brood_gang_once_leased_slot(p, end);
}

// No other can take a lease while the reservation is open.
void __brood_gang_once_commit(brood_context_pointer group, brood_handle p, pipe_end end,
                              ulong reservation, bool is_gang) {
    global struct brood_end *own = end_of(p, end);
    uint packets = BROOD_RESERVED_COUNT(reservation);
    if (packets == 0)
        return;
    if (LIKELY(PEEK(own->reserved) == BROOD_LEASED)) {
        long position = own->committed + packets;
        __atomic_store_n(&own->committed, position, __ATOMIC_RELEASE);
        if (is_gang && position == PEEK(own->known_limit))
            group->exhausted = own;
    } else {
        brood_pipe_commit(group, p, end, reservation);
    }
    group->progressed = true;
}
