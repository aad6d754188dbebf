kernel void await_turn(global atomic_int *turn, int number)
{
    while (atomic_load(turn) < number) {
    }
}

// It fails, so that the context's callback is called on the thread that ran it.
kernel void give_turn(global atomic_int *turn, int number)
{
    atomic_store(turn, number);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(5000, 5000), ^{});
}
