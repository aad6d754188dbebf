#include "../groups/items.h"

// Each item waits for the next, so the last must run first.
KERNEL(for_a_later_item)
{
    local atomic_int turn;
    int lid = get_local_linear_id();
    if (lid == 0)
        atomic_init(&turn, group_size() - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_load(&turn) != lid) {
    }
    atomic_store(&turn, lid - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    MINE[0] = atomic_load(&turn) == -1;
}

KERNEL(on_a_volatile_flag_in_the_other_branch)
{
    volatile local int flag;
    flag = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_linear_id() != group_size() - 1) {
        while (flag == 0) {
        }
    } else {
        flag = 1;
    }
    MINE[0] = flag;
}

KERNEL(for_a_lock)
{
    global atomic_uint *lock = (global atomic_uint *)out;
    while (atomic_exchange(lock, 1) != 0) {
    }
    uint ticket = out[1];
    out[2 + ticket % 8] = ticket;
    out[1] = ticket + 1;
    MINE[0] = out[2 + ticket % 8] == ticket && out[1] == ticket + 1;
    atomic_store(lock, 0);
}

KERNEL(for_the_group_before)
{
    global atomic_uint *finished = (global atomic_uint *)out;
    uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    while (atomic_load(finished) != group) {
    }
    MINE[0] = out[1] == 3 * group;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_linear_id() == 0) {
        out[1] += 3;
        atomic_store(finished, group + 1);
    }
}

// One item polls, and tells the others through local memory.
KERNEL(together_in_a_loop_with_barriers)
{
    local uint seen;
    global atomic_uint *finished = (global atomic_uint *)out;
    uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_linear_id() == 0)
            seen = atomic_load(finished);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (seen != group);
    MINE[0] = 1;
    if (get_local_linear_id() == 0)
        atomic_fetch_add(finished, 1);
}

KERNEL(with_plain_loads_and_a_fence)
{
    local int flag;
    flag = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_linear_id() == group_size() - 1)
        flag = 1;
    while (flag == 0)
        mem_fence(CLK_LOCAL_MEM_FENCE);
    MINE[0] = flag;
}

typedef struct {
    int ready, words[7];
} Message;

KERNEL(by_copying_a_volatile_struct)
{
    volatile local Message message;
    Message copy;
    message.ready = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_linear_id() == group_size() - 1)
        message.ready = 1;
    do
        copy = message;
    while (!copy.ready);
    MINE[0] = copy.ready;
}
