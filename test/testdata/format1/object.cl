int triple(int x);
extern global int calls;

kernel void k(global int *out) {
    int (^twice)(int) = ^(int x) { return triple(triple(x)); };
    int result = twice(5);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = 100 * result + calls; });
}
