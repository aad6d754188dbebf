// Takes a capture through a child launch, which needs every part of the compiler and the runtime.
kernel void probe(global int *out) {
    int answer = 42;
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = answer; });
}
