// Each kernel here has a twin of the same name in children.cu, which does the same work with CUDA's
// dynamic parallelism. A launch that fails shows as a wrong result.

#define ENQUEUE(items, ...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(items, items), __VA_ARGS__)

// Every item has one child, of 1 to 32 items.
kernel void fan_out(global int *out, int unused)
{
    int parent = get_global_id(0);
    ENQUEUE(1 + parent % 32, ^{ atomic_add(&out[parent], get_global_id(0) + 1); });
}

// Every item of a launch has a child of 8 items, down to a depth. The leaves count themselves.
void branch(global int *out, int node, int depth)
{
    if (depth == 0)
        out[node] += 1;
    else
        ENQUEUE(8, ^{ branch(out, node * 8 + get_global_id(0), depth - 1); });
}

kernel void tree(global int *out, int depth) { branch(out, 0, depth); }

// Each launch has one child, so that nothing can be gathered.
kernel void chain(global int *out, int length)
{
    *out += 1;
    if (length > 0)
        ENQUEUE(1, ^{ chain(out, length - 1); });
}
