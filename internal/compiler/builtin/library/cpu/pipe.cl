// Pipes. The runtime keeps the counters, and is called once for a whole gang. The packets are
// copied here, where their size is a constant and neighbouring items use neighbouring slots.
//
// Clang passes the packet's size and alignment to every call, needed or not.
#include "runtime.h"
#include "target.h"

#include "lease.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

// ---- Once for each gang.

// Returns the words, so that what is read from them visibly depends on the pipe.
global ulong *__brood_gang_once_reserve_each(brood_context_pointer group, brood_handle p, pipe_end end,
                                             uint size, global ulong *words, uint count, ulong fixed_rate_ids) {
    ulong batched = fixed_rate_ids ? brood_pipe_take_for_items(group, fixed_rate_ids, p, end, size, words[0], count) : 0;
    if (batched)
        brood_pipe_divide(p, batched, words, count);
    else
        brood_pipe_reserve_each(group, p, end, size, words, count);
    return words;
}

void __brood_gang_once_commit_each(brood_context_pointer group, brood_handle p, pipe_end end,
                                   uint count) {
    brood_pipe_commit_each(group, p, end, group->exchange, count);
    group->progressed = true;
}

ulong __brood_gang_once_group_reserve(brood_context_pointer group, brood_handle p, pipe_end end,
                                      uint size, ulong fixed_rate_ids) {
    if (!group->group_call_made) {
        group->group_call_made = true;
        uint packets = group->group_call_word;
        ulong batched = fixed_rate_ids ? brood_pipe_take_for_group(group, fixed_rate_ids, p, end, size, packets) : 0;
        group->group_call_word = batched ? batched : brood_pipe_reserve(group, p, end, size, packets);
    }
    return group->group_call_word;
}

void __brood_gang_once_group_commit(brood_context_pointer group, brood_handle p, pipe_end end) {
    if (!group->group_call_made) {
        group->group_call_made = group->progressed = true;
        brood_pipe_commit(group, p, end, group->group_call_word);
    }
}

uint __brood_gang_once_count_packets(brood_handle p) { return brood_pipe_packets(p); }

// ---- Packets.

static inline global char *packet_at(brood_handle p, ulong slot, uint index, uint size) {
    global char *first = (global char *)p + BROOD_PIPE_HEADER_BYTES + slot * size;
    return first + (ulong)index * size;
}

static inline bool is_reserved(ulong reservation, uint index) {
    return reservation != BROOD_NO_RESERVATION && index < BROOD_RESERVED_COUNT(reservation);
}

int __read_pipe_4(brood_handle p, ulong reservation, uint index, void *packet, uint size,
                  uint alignment) {
    if (!is_reserved(reservation, index))
        return -1;
    __builtin_memcpy(packet, packet_at(p, BROOD_RESERVED_SLOT(reservation), index, size), size);
    return 0;
}

int __write_pipe_4(brood_handle p, ulong reservation, uint index, const void *packet, uint size,
                   uint alignment) {
    if (!is_reserved(reservation, index))
        return -1;
    __builtin_memcpy(packet_at(p, BROOD_RESERVED_SLOT(reservation), index, size), packet, size);
    return 0;
}

// A plain read or write is a reservation by the gang, of as many packets as there are. A gang that gets them all copies
// with no mask. This is a macro because a choice between addresses would keep the packet from becoming a register.
#define MOVE_PLAINLY(end, to, from)                                                                                    \
    uint items = __brood_gang_size(), rank = __brood_gang_rank();                                                      \
    ulong reservation = __brood_gang_once_reserve_some(context(), p, end, size, items, __brood_fixed_rate_ids(end, p, 1)); \
    uint served = BROOD_RESERVED_COUNT(reservation);                                                                   \
    global char *slot = packet_at(p, __brood_plain_slot(p, end, reservation), rank, size);                             \
    int result = 0;                                                                                                    \
    if (LIKELY(!__brood_came_too_early(served != items, p, 1)))                                                        \
        __builtin_memcpy(to, from, size);                                                                              \
    else if (!__brood_came_too_early((items == 1) | (rank >= served), p, 1))                                           \
        __builtin_memcpy(to, from, size);                                                                              \
    else                                                                                                               \
        result = -1;                                                                                                   \
    __brood_gang_once_commit(context(), p, end, reservation, items > 1);                                               \
    return result;

int __read_pipe_2(brood_handle p, void *packet, uint size, uint alignment) {
    MOVE_PLAINLY(BROOD_READ_END, packet, slot)
}

int __write_pipe_2(brood_handle p, const void *packet, uint size, uint alignment) {
    MOVE_PLAINLY(BROOD_WRITE_END, slot, packet)
}

// ---- Reservations.

static inline ulong item_reserve(brood_handle p, pipe_end end, uint size, uint packets) {
    global ulong *words = context()->exchange;
    uint rank = __brood_gang_rank();
    ulong fixed_rate_ids = __brood_fixed_rate_ids(end, p, packets);
    words[rank] = packets;
    return NOTED_RESERVATION(__brood_gang_once_reserve_each(context(), p, end, size, words, __brood_gang_size(), fixed_rate_ids)[rank], p, packets);
}

static inline void item_commit(brood_handle p, pipe_end end, ulong reservation) {
    context()->exchange[__brood_gang_rank()] = reservation;
    __brood_gang_once_commit_each(context(), p, end, __brood_gang_size());
}

// Any item may be the one that makes the call, so it does not matter which have returned.
// The operand goes through memory, since the compiler cannot always see that all items agree on it.
static inline void begin_group_call(ulong operand) {
    __brood_barrier();
    context()->group_call_made = false;
    context()->group_call_word = operand;
    __brood_barrier();
}

static inline ulong group_reserve(brood_handle p, pipe_end end, uint size, uint packets) {
    begin_group_call(packets);
    return NOTED_RESERVATION(__brood_gang_once_group_reserve(context(), p, end, size, __brood_fixed_rate_ids(end, p, packets)), p, packets);
}

static inline void group_commit(brood_handle p, pipe_end end, ulong reservation) {
    begin_group_call(reservation);
    __brood_gang_once_group_commit(context(), p, end);
}

#define DEFINE_END(verb, access, end)                                                              \
    ulong __reserve_##verb##_pipe(brood_handle p, uint packets, uint size, uint alignment) {       \
        return item_reserve(p, end, size, packets);                                                \
    }                                                                                              \
    void __commit_##verb##_pipe(brood_handle p, ulong reservation, uint size, uint alignment) {    \
        item_commit(p, end, reservation);                                                          \
    }                                                                                              \
    ulong __work_group_reserve_##verb##_pipe(brood_handle p, uint packets, uint size,              \
                                             uint alignment) {                                     \
        return group_reserve(p, end, size, packets);                                               \
    }                                                                                              \
    void __work_group_commit_##verb##_pipe(brood_handle p, ulong reservation, uint size,           \
                                           uint alignment) {                                       \
        group_commit(p, end, reservation);                                                         \
    }                                                                                              \
    uint __get_pipe_num_packets_##access(brood_handle p, uint size, uint alignment) {              \
        __brood_fixed_rate_ids(end, p, 0); /* so that no call is batched, and the count is fresh */   \
        return __brood_gang_once_count_packets(p);                                                 \
    }                                                                                              \
    uint __get_pipe_max_packets_##access(brood_handle p, uint size, uint alignment) {              \
        return brood_pipe_capacity(p);                                                             \
    }

DEFINE_END(read, ro, BROOD_READ_END)
DEFINE_END(write, wo, BROOD_WRITE_END)

__attribute__((overloadable)) bool is_valid_reserve_id(reserve_id_t reservation) {
    return __builtin_astype(reservation, ulong) != BROOD_NO_RESERVATION;
}
