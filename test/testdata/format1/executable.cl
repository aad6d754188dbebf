global int launches = 40;
constant int weights[4] = {1, 10, 100, 1000};

typedef struct {
    short scale;
    long offset;
} line;

// Reverses a group's values into a pipe, and has a child add their total three times.
kernel void produce(write_only pipe int packets, global int *sum, local int *scratch, line by) {
    int (^place)(int) = ^(int x) { return x * by.scale + (int)by.offset; };
    size_t item = get_local_id(0);
    scratch[item] = place(weights[item]);
    barrier(CLK_LOCAL_MEM_FENCE);
    int mine = scratch[3 - item];
    write_pipe(packets, &mine);
    int total = work_group_reduce_add(mine);
    if (item == 0)
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3), ^{
            atomic_add(sum, total);
            if (get_global_id(0) == 0)
                launches++;
        });
}

kernel void consume(read_only pipe int packets, global int *sum) {
    int packet;
    while (read_pipe(packets, &packet) == 0)
        sum[1] += packet;
    printf("%s %d %v2d %.2f\n", "launches", ++launches, (int2)(sum[0], sum[1]), sqrt((float)sum[1]));
}
