#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define ONE ndrange_1D(1)
#define QUEUE get_default_queue()

kernel void fan_out(global int *out)
{
    int parent = get_global_id(0);
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(parent % 40),
                   ^{ atomic_add(&out[parent], get_global_id(0) + 1); });
}

typedef struct {
    char tag;
    double16 wide;
    int many[300];
} Large;

kernel void large_captures(global int *out)
{
    Large large = {.tag = 7, .wide = 3};
    for (int i = 0; i < 300; i++)
        large.many[i] = i;
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(300), ^{
        out[get_global_id(0)] = large.many[get_global_id(0)] + large.tag + (int)large.wide.sf;
    });
}

kernel void ranges(global int *out)
{
    size_t offset[3] = {5, 6, 7}, size[3] = {37, 11, 3}, group[3] = {8, 16, 2};
    void (^count)(void) = ^{ atomic_inc(&out[get_global_linear_id()]); };
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_3D(offset, size, group), count);
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_3D(size), count);
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(37 * 11 * 3), count);
}

kernel void local_buffers(global int *out)
{
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(200, 50), ^(local void *first, local void *second) {
        local int *a = first, *b = second;
        int i = get_local_id(0);
        a[i] = get_global_id(0);
        b[i] = 1000;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = a[49 - i] + b[49 - i];
    }, 200u, 200u);
}

// Children count the parents' items that have finished, of their group or of the whole launch.
kernel void children_come_last(global int *out, int flags)
{
    global int *finished = &out[2 + (flags == CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP) * get_group_id(0)];
    int all = flags == CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP ? get_local_size(0) : get_global_size(0);
    enqueue_kernel(QUEUE, flags, ONE, ^{ atomic_inc(&out[*finished != all]); });
    atomic_inc(finished);
}

// It never asks about its group of 48, so the CPU may run it in longer ones.
kernel void children_follow_unseen_groups(global int *out)
{
    int i = get_global_id(0);
    out[1 + i] = 1;
    enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ONE, ^{ atomic_add(out, !out[1 + i / 48 * 48 + 47]); });
}

kernel void chain(global int *out, int length)
{
    ++*out;
    if (length > 0)
        enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ONE, ^{ chain(out, length - 1); });
}

kernel void chain_with_events(global int *out, int length)
{
    ++*out;
    clk_event_t event;
    if (length > 0 && enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &event,
                                     ^{ chain_with_events(out, length - 1); }) == CLK_SUCCESS)
        release_event(event);
}

kernel void tree(global int *refused, int depth)
{
    for (int i = 0; i < 10 && depth > 0; i++)
        if (enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ tree(refused, depth - 1); }) != CLK_SUCCESS)
            *refused = 1;
}

// Reports the last error, and how many children there were room for.
kernel void flood(global int *out, int flags)
{
    int code = enqueue_kernel(QUEUE, flags, ONE, ^{});
    if (code == CLK_SUCCESS)
        atomic_inc(&out[1]);
    else
        out[0] = code;
}

kernel void wait_for_child(global atomic_int *flag)
{
    enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ atomic_store(flag, 1); });
    while (atomic_load(flag) == 0) {
    }
}

void poll(global atomic_int *flag)
{
    if (atomic_load(flag) == 0)
        enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ poll(flag); });
}

kernel void poll_for_sibling(global atomic_int *flag)
{
    enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ poll(flag); });
    enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ atomic_store(flag, 1); });
}

kernel void wait_for_later_siblings(global atomic_int *arrived, int siblings)
{
    for (int i = 0; i < siblings; i++)
        enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{
            atomic_fetch_add(arrived, 1);
            while (atomic_load(arrived) < siblings) {
            }
        });
}

kernel void bad_operands(global int *out)
{
    void (^count)(void) = ^{ atomic_inc(&out[0]); };
    void (^with_local)(local void *) = ^(local void *buffer) { atomic_inc(&out[0]); };
    clk_event_t none = CLK_NULL_EVENT, released = create_user_event(), event;
    release_event(released);
    queue_t no_queue = CLK_NULL_QUEUE;
    size_t size[2] = {8, 8}, half_missing[2] = {4, 0};
    uint max_size = get_kernel_work_group_size(count);

    out[1] = enqueue_kernel(no_queue, NO_WAIT, ONE, count);
    out[2] = enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(max_size + 1, max_size + 1), count);
    out[3] = enqueue_kernel(QUEUE, NO_WAIT, ndrange_2D(size, half_missing), count);
    out[4] = enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(ULONG_MAX, 2, 1), count);
    out[5] = enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, NULL, NULL, count);
    out[6] = enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &none, NULL, count);
    out[7] = enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &released, NULL, count);
    out[8] = enqueue_marker(QUEUE, 0, NULL, &event);
    out[9] = enqueue_kernel(QUEUE, NO_WAIT, ONE, with_local, 0u);
    out[10] = enqueue_kernel(QUEUE, NO_WAIT, ONE, with_local, 1u << 30);
    out[11] = is_valid_event(none) + is_valid_event(released);
    out[12] = enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(max_size, max_size), count);
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &event, count);
    release_event(event);
    release_event(event);
    out[0] -= max_size + 1;
}

kernel void report_enqueue(global int *out) { *out = enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{}); }

// A positive status leaves the event unset.
kernel void wait_for_user_event(global int *ran, int status)
{
    clk_event_t user = create_user_event(), first;
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &user, &first, ^{ ran[0] = 1; });
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &first, NULL, ^{ ran[1] = 1; });
    enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{
        ran[2] = 1;
        if (status <= 0)
            set_user_event_status(user, status);
        release_event(user);
    });
    release_event(first);
}

kernel void failing_grandchild(global int *ran)
{
    clk_event_t child;
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &child, ^{
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(64, 64), ^{
            if (get_local_id(0) < 32) {
                barrier(CLK_LOCAL_MEM_FENCE);
                ran[1] = 1;
            } else {
                ran[2] = 1;
                barrier(CLK_GLOBAL_MEM_FENCE);
            }
        });
    });
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &child, NULL, ^{ ran[0] = 1; });
    release_event(child);
}

kernel void profile(global int *out, queue_t timed)
{
    global ulong *times = (global ulong *)out + 1;
    clk_event_t child;
    enqueue_kernel(timed, NO_WAIT, ONE, 0, NULL, &child, ^{ chain(out + 1, 100); });
    capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, times);
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &child, NULL, ^{ out[0] = times[1] > times[0]; });
    release_event(child);
}

kernel void profile_afterwards(global int *out, queue_t timed)
{
    global ulong *times = (global ulong *)out + 1;
    clk_event_t child;
    enqueue_kernel(timed, NO_WAIT, ONE, 0, NULL, &child, ^{ chain(out + 1, 100); });
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &child, NULL, ^{
        capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, times);
        out[0] = times[1] > times[0];
        release_event(child);
    });
}
