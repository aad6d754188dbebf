// Counts each item once, and a hundred more if its ids disagree.
kernel void visit(global int *visits)
{
    int wrong = 0;
    for (int d = 0; d < 3; d++) {
        size_t first = get_group_id(d) * get_enqueued_local_size(d);
        wrong |= get_global_id(d) != get_global_offset(d) + first + get_local_id(d);
        wrong |= get_local_size(d) != min(get_enqueued_local_size(d), get_global_size(d) - first);
        wrong |= (get_num_groups(d) - 1 == get_group_id(d)) !=
                 (first + get_local_size(d) == get_global_size(d));
    }
    visits[get_global_linear_id()] += 1 + 100 * wrong;
}

kernel void after_earlier_group(global atomic_int *turns)
{
    int group = get_group_id(0), before = 0;
    if (get_local_id(0) != 0)
        return;
    while (group > 0 && (before = atomic_load(&turns[group - 1])) == 0) {
    }
    atomic_store(&turns[group], before + 1);
}

// Runs of groups that never wait come between those that do.
kernel void after_next_group(global atomic_int *done)
{
    int group = get_group_id(0);
    while (group % 37 == 30 && !atomic_load(&done[group + 1])) {
    }
    atomic_store(&done[group], 1);
}

kernel void all_groups_meet(global atomic_int *arrived)
{
    atomic_fetch_add(arrived, 1);
    while (atomic_load(arrived) < get_num_groups(0)) {
    }
}

kernel void diverge_in_group_2(global int *out)
{
    if (get_group_id(0) == 2 && get_local_id(0) >= 32) {
        out[0] = 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[1] = 1;
    } else {
        out[2] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[3] = 1;
    }
}

global int total = 40;
global int *global where = &total;

kernel void add_to_variable(global int *out) { *out = ++total; }

kernel void read_variable(global int *out) { *out = *where; }

kernel void print(global int *out)
{
    float3 v = (float3)(1.5f, -2.0f, 0.25f);
    *out = printf("%s %d %.2v3hlf %#v2hhx\n", "item", (int)get_global_id(0), v, (uchar2)(10, 255));
}

kernel void print_too_much(global int *refused)
{
    for (int i = 0; i < 1 << 17; i++)
        if (printf("", (ulong16)i) != 0)
            *refused = 1;
}

// These need library calls on a processor with the least of instruction sets.
kernel void round_and_halve(global int *out, int seven)
{
    float x = seven / 2.0f;
    ushort bits;
    vstore_half((double)x, 0, (private half *)&bits);
    out[0] = floor(x);
    out[1] = fma(x, x, 0.75f);
    out[2] = bits;
    out[3] = 2 * vload_half(0, (private half *)&bits);
}
