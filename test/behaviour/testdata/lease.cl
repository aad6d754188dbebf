// Long loops of one work-item, which lease the ends of their pipes on the CPU.

// Writes first, first + 1 and so on, to each pipe in turn, and now and then through a reservation.
kernel void deal(write_only pipe int one, write_only pipe int other, int first, int count)
{
    for (int value = first; value < first + count; value += 2) {
        while (write_pipe(one, &value) != 0) {
        }
        int next = value + 1;
        if (value % 1000 != 0) {
            while (write_pipe(other, &next) != 0) {
            }
            continue;
        }
        reserve_id_t reservation;
        while (!is_valid_reserve_id(reservation = reserve_write_pipe(other, 1))) {
        }
        write_pipe(other, reservation, 0, &next);
        commit_write_pipe(other, reservation);
    }
}

// Counts how often each value comes.
kernel void tally(global int *seen, read_only pipe int one, read_only pipe int other, int count)
{
    for (int value; count > 0;) {
        if (read_pipe(one, &value) == 0 || read_pipe(other, &value) == 0) {
            atomic_inc(&seen[value]);
            count--;
        }
    }
}

// Counts the packets that go in and come out until the pipe refuses, and the answers that are wrong.
kernel void fill_and_drain(global int *counts, read_only pipe int in, write_only pipe int out)
{
    int written = 0, read = 0, wrong = 0, value;
    while (write_pipe(out, &written) == 0)
        wrong += get_pipe_num_packets(out) != ++written;
    while (read_pipe(in, &value) == 0) {
        wrong += value != read++;
        wrong += get_pipe_num_packets(in) != written - read;
    }
    counts[0] = written, counts[1] = read, counts[2] = wrong;
}
