// Each child waits for the one before it. In any other order the result differs.
kernel void event_chain(global uint *values, int items, int links)
{
    clk_event_t previous, done;
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(items, items), 0, NULL, &previous,
                   ^{ values[get_global_id(0)] *= 3; });
    for (int link = 1; link < links; link++) {
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(items, items), 1, &previous, &done,
                       ^{ values[get_global_id(0)] = values[get_global_id(0)] * 3 + link; });
        release_event(previous);
        previous = done;
    }
    release_event(previous);
}
