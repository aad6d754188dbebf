// Needs all that a binary must carry: several kernels, a block and a program-scope variable.
global int total = 100;

kernel void peek(global int *out) { *out = total; }

kernel void add_in_child(global int *out) {
    int amount = 5;
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = total += amount; });
}
