// Pipes. The items of a warp that call together on one pipe have a leader reserve and commit for
// all, in the order of their lanes. Neighbouring items then copy neighbouring slots.
//
// Clang passes the packet's size and alignment to every call, needed or not.
#include "ring.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

// A reservation has its number of packets in the high half and its first slot in the low half.
#define NO_RESERVATION ULONG_MAX

static uint slot_of(ulong reservation) { return reservation; }
static uint count_of(ulong reservation) { return reservation >> 32; }

static uint slot_after(ring p, uint slot, uint packets)
{
    uint room = p->capacity - slot;
    return packets < room ? slot + packets : packets - room;
}

static ulong reservation_of(ring p, struct span span)
{
    return span.count > 0 ? (ulong)span.count << 32 | span.first % p->capacity : NO_RESERVATION;
}

static bool is_valid(ring p, ulong reservation) { return slot_of(reservation) < p->capacity; }

// A reservation that is not yet committed lies within the last lap.
static struct span span_of(ring p, end e, ulong reservation)
{
    ulong last = relaxed(&p->ends[e].reserved) - 1;
    return (struct span){last - (last - slot_of(reservation)) % p->capacity, count_of(reservation)};
}

static lanes gang_at(ring p) { return lanes_with_same(active_lanes(), (ulong)p); }

// Gives all of the gang the leader's result, and a view of memory as recent as the leader's.
static ulong share(lanes gang, ulong value)
{
    wait_for_lanes(gang);
    return from_leader(gang, value);
}

// ---- Packets.

typedef uint4 loose_uint4 __attribute__((aligned(4)));

// A memcpy would move at most 8 bytes at a time.
#define COPY_AS(Slot, Packet)                                          \
    for (uint i = 0; i < size / sizeof(Slot); i++)                     \
        if (e == READ_END)                                             \
            ((Packet *)packet)[i] = ((global Slot *)address)[i];       \
        else                                                           \
            ((global Slot *)address)[i] = ((Packet *)packet)[i]

static void copy_packet(ring p, end e, uint slot, void *packet, uint size, uint alignment)
{
    ulong address = (ulong)p + BROOD_PIPE_HEADER_BYTES + (ulong)slot * size;
    if (alignment >= 16) {
        COPY_AS(uint4, uint4);
    } else if (alignment >= 4 && size % 16 == 0) {
        COPY_AS(uint4, loose_uint4);
    } else if (alignment == 8) {
        COPY_AS(ulong, ulong);
    } else if (alignment == 4) {
        COPY_AS(uint, uint);
    } else {
        COPY_AS(char, char);
    }
}

static int move_reserved(ring p, end e, ulong reservation, uint index, void *packet, uint size, uint alignment)
{
    if (!is_valid(p, reservation) || index >= count_of(reservation))
        return -1;
    copy_packet(p, e, slot_after(p, slot_of(reservation), index), packet, size, alignment);
    return 0;
}

// A plain read or write is a reservation by the gang, of as many packets as there are. Those left
// out try again, since more may have come.
static int move_plain(ring p, end e, void *packet, uint size, uint alignment)
{
    if (size != p->packet_bytes)
        return -1;
    for (lanes gang = gang_at(p);;) {
        struct span span = {0, 0};
        ulong reservation = NO_RESERVATION;
        if (is_leader(gang))
            reservation = reservation_of(p, span = reserve(p, e, 1, lane_count(gang)));
        if ((reservation = share(gang, reservation)) == NO_RESERVATION)
            return -1;
        bool moved = move_reserved(p, e, reservation, rank_in(gang), packet, size, alignment) == 0;
        wait_for_lanes(gang);
        if (is_leader(gang)) {
            __atomic_thread_fence(__ATOMIC_RELEASE);
            stamp(p, e, slot_of(reservation), span);
            count_committed(p, e, span.count);
        }
        gang = lanes_where(gang, !moved);
        if (moved)
            return 0;
    }
}

int __read_pipe_2(ring p, void *packet, uint size, uint alignment) { return move_plain(p, READ_END, packet, size, alignment); }

int __write_pipe_2(ring p, void *packet, uint size, uint alignment) { return move_plain(p, WRITE_END, packet, size, alignment); }

int __read_pipe_4(ring p, ulong reservation, uint index, void *packet, uint size, uint alignment)
{
    return move_reserved(p, READ_END, reservation, index, packet, size, alignment);
}

int __write_pipe_4(ring p, ulong reservation, uint index, void *packet, uint size, uint alignment)
{
    return move_reserved(p, WRITE_END, reservation, index, packet, size, alignment);
}

// ---- Reservations.

static ulong reserve_alone(ring p, end e, ulong packets, uint size)
{
    return packets - 1 < p->capacity && size == p->packet_bytes ? reservation_of(p, reserve(p, e, packets, packets)) : NO_RESERVATION;
}

static void commit_alone(ring p, end e, ulong reservation)
{
    if (!is_valid(p, reservation))
        return;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    stamp(p, e, slot_of(reservation), span_of(p, e, reservation));
    count_committed(p, e, count_of(reservation));
}

// The gang reserves at once. If there is not enough for all, its items take turns.
static ulong item_reserve(ring p, end e, uint packets, uint size)
{
    lanes gang = gang_at(p);
    struct sums sums = sum_over(gang, packets);
    ulong reservation = share(gang, is_leader(gang) ? reserve_alone(p, e, sums.total, size) : 0);
    if (reservation != NO_RESERVATION)
        return packets > 0 ? (ulong)packets << 32 | slot_after(p, slot_of(reservation), sums.before) : NO_RESERVATION;
    for (lanes left = lane_count(gang) > 1 ? gang : 0; left != 0; left &= left - 1) {
        if (first_lane(left) == lane())
            reservation = reserve_alone(p, e, packets, size);
        wait_for_lanes(gang);
    }
    return reservation;
}

static void item_commit(ring p, end e, ulong reservation)
{
    lanes gang = gang_at(p);
    bool valid = is_valid(p, reservation);
    ulong packets = sum_over(gang, valid ? count_of(reservation) : 0).total;
    wait_for_lanes(gang);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    if (valid)
        stamp(p, e, slot_of(reservation), span_of(p, e, reservation));
    if (is_leader(gang))
        count_committed(p, e, packets);
}

static ulong group_reserve(ring p, end e, uint packets, uint size)
{
    __brood_barrier(); // for the readers of the scratch memory
    if (__brood_place()->linear_id == 0)
        *warp_words() = reserve_alone(p, e, packets, size);
    __brood_barrier();
    return *warp_words();
}

// The second barrier lets every item count on the commit.
static void group_commit(ring p, end e, ulong reservation)
{
    __brood_barrier();
    if (__brood_place()->linear_id == 0)
        commit_alone(p, e, reservation);
    __brood_barrier();
}

#define RESERVATIONS(prefix, who, verb, e)                                                    \
    ulong __##prefix##reserve_##verb##_pipe(ring p, uint packets, uint size, uint alignment)  \
    {                                                                                         \
        return who##_reserve(p, e, packets, size);                                            \
    }                                                                                         \
    void __##prefix##commit_##verb##_pipe(ring p, ulong reservation, uint size, uint alignment) \
    {                                                                                         \
        who##_commit(p, e, reservation);                                                      \
    }

#define END(verb, access, e)                                                                                \
    RESERVATIONS(, item, verb, e)                                                                           \
    RESERVATIONS(work_group_, group, verb, e)                                                               \
    uint __get_pipe_num_packets_##access(ring p, uint size, uint alignment) { return readable_packets(p); } \
    uint __get_pipe_max_packets_##access(ring p, uint size, uint alignment) { return p->capacity; }

END(read, ro, READ_END)
END(write, wo, WRITE_END)

OVERLOAD bool is_valid_reserve_id(reserve_id_t reservation) { return __builtin_astype(reservation, ulong) != NO_RESERVATION; }
