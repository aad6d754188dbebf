global int launches;

kernel void count_launches(global int *out) { *out = ++launches; }

kernel void append_digit(global int *numbers, int digit)
{
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(get_global_size(0) * (get_global_id(0) == 0)),
                   ^{ numbers[get_global_id(0)] = numbers[get_global_id(0)] * 10 + digit; });
}

kernel void put(write_only pipe int out, int first, int count)
{
    for (int value = first; value < first + count; value++)
        write_pipe(out, &value);
}

kernel void take(global int *values, read_only pipe int in, int count)
{
    for (int i = 0; i < count; i++)
        if (read_pipe(in, &values[i]) != 0)
            values[i] = -1;
}
