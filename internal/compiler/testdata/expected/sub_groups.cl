#include "../groups/items.h"

// What the item of the caller's sub-group with an id brings.
static uint word_of(global const uint *in, uint id)
{
    return in[get_group_id(0) * 7 + get_sub_group_id() * get_max_sub_group_size() + id];
}

static bool has_layout(uint width)
{
    uint linear = get_local_linear_id(), items = group_size();
    uint enqueued = get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
    return get_max_sub_group_size() == width && get_sub_group_id() == linear / width &&
           get_sub_group_local_id() == linear % width && get_sub_group_size() == min(width, items - linear / width * width) &&
           get_num_sub_groups() == (items + width - 1) / width && get_enqueued_num_sub_groups() == (enqueued + width - 1) / width;
}

#define COMBINES(T, operation, identity, combined)                                                  \
    ({                                                                                              \
        T own = (short)word_of(in, get_sub_group_local_id()), total = identity, before, through;    \
        for (uint id = 0; id < get_sub_group_size(); id++) {                                        \
            T next = (short)word_of(in, id);                                                        \
            before = id == get_sub_group_local_id() ? total : before;                               \
            total = combined;                                                                       \
            through = id == get_sub_group_local_id() ? total : through;                             \
        }                                                                                           \
        (sub_group_reduce_##operation(own) == total) & (sub_group_scan_exclusive_##operation(own) == before) & \
            (sub_group_scan_inclusive_##operation(own) == through);                                 \
    })

KERNEL(combinations)
{
    MINE[0] = has_layout(16) & COMBINES(int, max, INT_MIN, max(total, next)) & COMBINES(ulong, add, 0, total + next) &
              COMBINES(float, min, INFINITY, min(total, next));
}

static bool exchanges(global const uint *in)
{
    uint id = get_sub_group_local_id(), size = get_sub_group_size(), own = word_of(in, id), odd = 0;
    for (uint other = 0; other < size; other++)
        odd |= (word_of(in, other) & 1) << other;
    uint4 ballot = sub_group_ballot(own & 1);
    return all(ballot == (uint4)(odd, 0, 0, 0)) & (sub_group_inverse_ballot(ballot) == (own & 1)) &
           (sub_group_ballot_bit_count(~ballot) == get_max_sub_group_size() - popcount(odd)) & (sub_group_any(id == size - 1) != 0) &
           (sub_group_all(id != size - 1) == 0) & (sub_group_broadcast(own, size - 1) == word_of(in, size - 1)) &
           (sub_group_shuffle((char)own, own % size) == (char)word_of(in, own % size)) &
           ((sub_group_shuffle_up((double)own, 3) == word_of(in, max(id, 3u) - 3)) | (id < 3));
}

__attribute__((intel_reqd_sub_group_size(8))) KERNEL(of_8) { MINE[0] = has_layout(8) & exchanges(in); }
__attribute__((intel_reqd_sub_group_size(32))) KERNEL(of_32) { MINE[0] = has_layout(32) & exchanges(in); }

// Each sub-group rotates its words a different number of times, between two work-group barriers.
KERNEL(barriers_in_divergent_sub_groups)
{
    local uint words[MAX_ITEMS];
    uint id = get_sub_group_local_id(), size = get_sub_group_size(), turns = get_sub_group_id() * 2 % 5;
    local uint *ours = words + get_local_linear_id() - id;
    ours[id] = word_of(in, id);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint turn = 0; turn < turns; turn++) {
        uint next = ours[(id + 1) % size];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        ours[id] = next;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    MINE[0] = ours[0] == word_of(in, turns % size);
}

// Items that skip a ballot must still meet the others in the next round.
KERNEL(ballots_in_branches_of_a_loop)
{
    uint id = get_sub_group_local_id(), members = sub_group_ballot(true).x;
    bool right = true;
    for (uint round = 0; round < 2 + in[0] % 2; round++) {
        right &= sub_group_ballot(true).x == members;
        if (id % 2 == round % 2)
            right &= sub_group_ballot(true).x == (members & 0x55555555 << round % 2);
    }
    for (uint round = 0; round < id; round++)
        right &= sub_group_broadcast_first(id) == round + 1;
    MINE[0] = right & (sub_group_ballot(true).x == members);
}

// Each sub-group waits for the next, so the last must run first.
KERNEL(one_item_waits_for_a_later_sub_group)
{
    local atomic_uint turn;
    atomic_init(&turn, get_num_sub_groups() - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint seen = 0;
    if (get_sub_group_local_id() == get_sub_group_size() - 1)
        while ((seen = atomic_load(&turn)) != get_sub_group_id()) {
        }
    MINE[0] = sub_group_reduce_max(seen) == get_sub_group_id();
    if (get_sub_group_local_id() == 0)
        atomic_fetch_sub(&turn, 1);
}

// Here all sub-groups of a pair of groups go in reverse order, and poll with barriers in the loop.
KERNEL(sub_groups_wait_for_a_later_group)
{
    uint groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    global atomic_uint *finished = (global atomic_uint *)out + group;
    if (group % 2 == 0 && group + 1 < groups)
        while (!sub_group_any(get_sub_group_local_id() == 0 && atomic_load(finished + 1) != 0)) {
        }
    uint later = get_num_sub_groups() - 1 - get_sub_group_id();
    while (sub_group_broadcast(atomic_load(finished), 0) != later) {
    }
    MINE[0] = sub_group_reduce_add(1u) == get_sub_group_size();
    if (get_sub_group_local_id() == 0)
        atomic_fetch_add(finished, 1);
}

KERNEL(queries_on_blocks)
{
    global uint *mine = MINE;
    void (^check)(void) = ^{
        if (get_global_id(0) == 0)
            mine[0] = mine[1] == get_max_sub_group_size() && mine[2] == get_num_sub_groups();
    };
    size_t items = 1 + word_of(in, get_sub_group_local_id()) % 3000;
    ndrange_t range = get_global_id(0) % 2 ? ndrange_1D(items) : ndrange_1D(items, 1 + items / 3);
    mine[1] = get_kernel_max_sub_group_size_for_ndrange(range, check);
    mine[2] = get_kernel_sub_group_count_for_ndrange(range, check);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, range, check);
}
