kernel void k(void)
{
    int array[2] = {0};
    struct { int member[2]; } record = {0};
    ^{ array[0] = 1; }();
    ^{ record.member[0] = 1; }();
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ array[0] = 2; });
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ ^{ array[1]++; }(); });
}
