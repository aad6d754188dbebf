// The stages of a pipeline. Each retries until it can go on, and the sinks count what they get.

kernel void source(write_only pipe int out, int each)
{
    for (int i = 0; i < each; i++) {
        int value = get_global_id(0) * each + i;
        while (write_pipe(out, &value) != 0) {
        }
    }
}

kernel void relay(read_only pipe int in, write_only pipe int out, int each)
{
    for (int i = 0; i < each; i++) {
        int value;
        while (read_pipe(in, &value) != 0) {
        }
        while (write_pipe(out, &value) != 0) {
        }
    }
}

kernel void relay_by_item(read_only pipe int in, write_only pipe int out)
{
    int value;
    reserve_id_t reservation;
    while (!is_valid_reserve_id(reservation = reserve_read_pipe(in, 1))) {
    }
    read_pipe(in, reservation, 0, &value);
    commit_read_pipe(in, reservation);
    while (!is_valid_reserve_id(reservation = reserve_write_pipe(out, 1))) {
    }
    write_pipe(out, reservation, 0, &value);
    commit_write_pipe(out, reservation);
}

kernel void relay_by_group(read_only pipe int in, write_only pipe int out)
{
    int value;
    reserve_id_t reservation;
    while (!is_valid_reserve_id(reservation = work_group_reserve_read_pipe(in, get_local_size(0)))) {
    }
    read_pipe(in, reservation, get_local_id(0), &value);
    work_group_commit_read_pipe(in, reservation);
    while (!is_valid_reserve_id(reservation = work_group_reserve_write_pipe(out, get_local_size(0)))) {
    }
    write_pipe(out, reservation, get_local_id(0), &value);
    work_group_commit_write_pipe(out, reservation);
}

kernel void relay_by_sub_group(read_only pipe int in, write_only pipe int out)
{
    int value;
    reserve_id_t reservation;
    while (!is_valid_reserve_id(reservation = sub_group_reserve_read_pipe(in, get_sub_group_size()))) {
    }
    read_pipe(in, reservation, get_sub_group_local_id(), &value);
    sub_group_commit_read_pipe(in, reservation);
    while (!is_valid_reserve_id(reservation = sub_group_reserve_write_pipe(out, get_sub_group_size()))) {
    }
    write_pipe(out, reservation, get_sub_group_local_id(), &value);
    sub_group_commit_write_pipe(out, reservation);
}

// Takes the packets, and also what they should be, into sums of hashes. Those end at zero if it gets
// each of its ids once.
kernel void balance(read_only pipe int __attribute__((blocking)) in, global uint *sums)
{
    int value;
    read_pipe(in, &value);
    uint2 hashes = (uint2)(value, get_global_id(0)) * 0x9e3779b1u;
    hashes = (hashes ^ hashes >> 15) * 0x85ebca6bu;
    hashes ^= hashes >> 13;
    atomic_add(&sums[0], hashes.x - hashes.y);
    atomic_add(&sums[1], hashes.x * hashes.x - hashes.y * hashes.y);
}

kernel void sink(read_only pipe int in, global int *seen, int mask)
{
    int value;
    while (read_pipe(in, &value) != 0) {
    }
    atomic_inc(&seen[value & mask]);
}

kernel void sink_in_order(read_only pipe int in, global int *in_order, int count)
{
    for (int i = 0, value; i < count; i++) {
        while (read_pipe(in, &value) != 0) {
        }
        *in_order += value == i;
    }
}

kernel void between_children(global int *in_order, read_only pipe int in, write_only pipe int out, int count)
{
    queue_t queue = get_default_queue();
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ sink_in_order(in, in_order, count); });
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ source(out, count); });
}

// These two never retry.
kernel void fill(write_only pipe int out)
{
    int value = get_global_id(0);
    write_pipe(out, &value);
}

kernel void drain(read_only pipe int in)
{
    int value;
    read_pipe(in, &value);
}
