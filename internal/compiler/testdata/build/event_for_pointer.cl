kernel void k(void)
{
    clk_event_t event;
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 0, NULL, event, ^{});
}
