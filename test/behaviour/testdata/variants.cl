// With separate buffers the sum may stay in a register. In place, each step sees the one before.
kernel void accumulate(global int *sums, global const int *terms, int steps) {
    int i = get_global_id(0);
    for (int step = 0; step < steps; step++)
        sums[i] += terms[i] + step;
}

kernel void mirror(global int *out) {
    local int ids[64];
    int count = get_local_size(0) * get_local_size(1), id = get_local_linear_id();
    ids[id] = get_global_linear_id();
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_linear_id()] = ids[count - 1 - id];
}

struct __attribute__((packed)) pair {
    int key, value;
};

// Each group of one item has both kinds of local memory to itself.
kernel void lone(global int *out, local struct pair *pairs, int count) {
    local int own[3];
    int group = get_group_id(0) + get_num_groups(0) * get_group_id(1);
    for (int i = get_local_id(0); i < count; i += get_local_size(0))
        pairs[i] = (struct pair){i, group};
    own[group % 3] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = own[group % 3];
    for (int i = 0; i < count; i++)
        sum += pairs[i].value + pairs[(i + group) % count].key;
    out[group] = sum;
}

kernel void fill(global int *out, int first) { out[first + get_global_id(0)] = get_global_id(0); }
