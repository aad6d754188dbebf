// Pipe calls that every item makes once, for which the CPU reserves ahead, and some that only look so.
// A packet is its writer's number, from 1. Each result counts the calls that failed.

static int number(void) { return get_global_linear_id() + 1; }

static void count_failure(global int *failures, bool failed)
{
    if (failed)
        atomic_inc(failures);
}

kernel void write_plainly(global int *failures, write_only pipe int out, int unused)
{
    int packet = number();
    count_failure(failures, write_pipe(out, &packet) != 0);
}

kernel void write_by_item(global int *failures, write_only pipe int out, int each)
{
    reserve_id_t reservation = reserve_write_pipe(out, each);
    count_failure(failures, !is_valid_reserve_id(reservation));
    if (is_valid_reserve_id(reservation)) {
        for (int i = 0, packet = number(); i < each; i++)
            write_pipe(out, reservation, i, &packet);
        commit_write_pipe(out, reservation);
    }
}

kernel void write_by_group(global int *failures, write_only pipe int out, int each)
{
    reserve_id_t reservation =
        work_group_reserve_write_pipe(out, each * get_local_size(0) * get_local_size(1));
    count_failure(failures, !is_valid_reserve_id(reservation));
    if (is_valid_reserve_id(reservation)) {
        for (int i = 0, packet = number(); i < each; i++)
            write_pipe(out, reservation, get_local_linear_id() * each + i, &packet);
        work_group_commit_write_pipe(out, reservation);
    }
}

kernel void read_plainly(global int *failures, global int *seen, read_only pipe int in, int unused)
{
    int packet;
    if (read_pipe(in, &packet) == 0)
        atomic_inc(&seen[packet]);
    else
        atomic_inc(failures);
}

kernel void read_by_item(global int *failures, global int *seen, read_only pipe int in, int each)
{
    reserve_id_t reservation = reserve_read_pipe(in, each);
    count_failure(failures, !is_valid_reserve_id(reservation));
    if (is_valid_reserve_id(reservation)) {
        for (int i = 0, packet; i < each; i++)
            if (read_pipe(in, reservation, i, &packet) == 0)
                atomic_inc(&seen[packet]);
        commit_read_pipe(in, reservation);
    }
}

kernel void read_by_group(global int *failures, global int *seen, read_only pipe int in, int each)
{
    reserve_id_t reservation =
        work_group_reserve_read_pipe(in, each * get_local_size(0) * get_local_size(1));
    count_failure(failures, !is_valid_reserve_id(reservation));
    if (is_valid_reserve_id(reservation)) {
        for (int i = 0, packet; i < each; i++)
            if (read_pipe(in, reservation, get_local_linear_id() * each + i, &packet) == 0)
                atomic_inc(&seen[packet]);
        work_group_commit_read_pipe(in, reservation);
    }
}

kernel void packets(global int *count, read_only pipe int in) { *count = get_pipe_num_packets(in); }

// ---- Each of these writes as many packets as half of its items.

kernel void write_if_odd(write_only pipe int out)
{
    int packet = number();
    if (packet % 2 == 0)
        return;
    write_pipe(out, &packet);
}

kernel void write_by_odd_items(write_only pipe int out)
{
    commit_write_pipe(out, reserve_write_pipe(out, number() % 2));
}

kernel void write_by_odd_groups(write_only pipe int out)
{
    work_group_commit_write_pipe(out, work_group_reserve_write_pipe(out, get_group_id(0) % 2 * get_local_size(0)));
}

// ---- Each of these writes for the items on one side of a bound.

#define WRITE_IF(name, test)                                  \
    kernel void name(write_only pipe int out, int bound)      \
    {                                                         \
        int id = get_global_id(0), packet = 1;                \
        if (test)                                             \
            write_pipe(out, &packet);                         \
    }

WRITE_IF(write_below, id < bound)
WRITE_IF(write_up_to, bound >= id)
WRITE_IF(write_below_size, get_global_id(0) < bound)
WRITE_IF(write_from, id >= bound)
WRITE_IF(write_below_640, !(id > 639))
WRITE_IF(write_evens_below, id < bound && id % 2 == 0)

// One item faults just after its read.
kernel void read_and_fault(global int *seen, read_only pipe int in, int culprit)
{
    int packet;
    if (read_pipe(in, &packet) == 0)
        seen[packet] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_global_id(0) == culprit)
        __builtin_trap();
}

// ---- These need packets to be there at once.

kernel void write_and_read(global int *failures, write_only pipe int out, read_only pipe int in)
{
    int packet = number();
    count_failure(failures, write_pipe(out, &packet) != 0);
    count_failure(failures, read_pipe(in, &packet) != 0);
}

kernel void write_and_signal(global atomic_int *flags, write_only pipe int out)
{
    int packet = number();
    write_pipe(out, &packet);
    atomic_fetch_add(flags, 1);
    for (int i = 0; i < 100000; i++) // time for the reader, which no exit depends on
        packet = packet * packet + 1;
    ((global int *)flags)[1] = packet;
}

kernel void read_on_signal(global int *failures, global atomic_int *flags, read_only pipe int in, int count)
{
    while (atomic_load(flags) < count) {
    }
    for (int packet; count > 0; count--)
        count_failure(failures, read_pipe(in, &packet) != 0);
}

kernel void write_and_count(global int *failures, write_only pipe int out)
{
    int packet = number();
    write_pipe(out, &packet);
    count_failure(failures, get_pipe_num_packets(out) == 0);
}
