#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define ONE ndrange_1D(1)
#define QUEUE get_default_queue()

int launch_oversized(void) { return enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(5000, 5000), ^{}); }

void launch_oversized_into(int *code) { *code = launch_oversized(); }

kernel void ignore(global int *out, int way)
{
    int code = 0, codes[40] = {0};
    switch (way) {
    case 0: launch_oversized(); break;
    case 1: (void)launch_oversized(); break;
    case 2: code = launch_oversized(); break;
    case 3: launch_oversized_into(&code); break;
    case 4: codes[way + *out] = launch_oversized(); break;
    case 5:
        for (int i = 0; i < way; i++)
            code |= launch_oversized() != CLK_SUCCESS;
        break;
    case 6:
        *out = launch_oversized() & 0; // reading one result says nothing of the next
        launch_oversized();
    }
}

kernel void heed(global int *out, int way)
{
    int code, codes[40] = {0};
    *out = 1;
    switch (way) {
    case 0: *out = launch_oversized() < 0; break;
    case 1: launch_oversized_into(&code), *out = code < 0; break;
    case 2: codes[way + *out] = launch_oversized(), *out = codes[3] < 0; break;
    case 3:
        if (launch_oversized() != CLK_SUCCESS)
            return;
    }
}

kernel void mistake(global int *out, int kind)
{
    void (^plain)(void) = ^{ *out = 1; };
    void (^with_local)(local void *) = ^(local void *buffer) { *out = 1; };
    clk_event_t none = CLK_NULL_EVENT, event;
    queue_t no_queue = CLK_NULL_QUEUE;
    size_t size[2] = {128, 128}, half_missing[2] = {4, 0};
    switch (kind) {
    case 0: enqueue_kernel(no_queue, NO_WAIT, ONE, plain); break;
    case 1: enqueue_kernel(QUEUE, NO_WAIT, ndrange_2D(size, size), plain); break;
    case 2: enqueue_kernel(QUEUE, NO_WAIT, ndrange_2D(size, half_missing), plain); break;
    case 3: enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(ULONG_MAX, 2, 1), plain); break;
    case 4: enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &none, NULL, plain); break;
    case 5: enqueue_marker(QUEUE, 1, &none, &event); break;
    case 6: enqueue_kernel(QUEUE, NO_WAIT, ONE, with_local, 0u); break;
    case 7: enqueue_kernel(QUEUE, NO_WAIT, ONE, with_local, 1u << 30); break;
    case 8: enqueue_kernel(QUEUE, kind, ONE, plain); break;
    case 9: enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(10, 4), plain); break;
    }
}

kernel void hoard(global int *out) { enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ONE, ^{}); }

kernel void leak_events(global int *out)
{
    clk_event_t event;
    enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &event, ^{});
}

// The second of three children is careless, and each has a child that waits for it.
kernel void careless_child(global int *ran)
{
    for (int i = 0; i < 3; i++) {
        clk_event_t child;
        enqueue_kernel(QUEUE, NO_WAIT, ONE, 0, NULL, &child, ^{
            if (i == 1 && !ran[3])
                launch_oversized();
        });
        enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &child, NULL, ^{ ran[i] = 1; });
        release_event(child);
    }
}

kernel void wait_for_refused_child(global atomic_int *flag)
{
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(5000, 5000), ^{ atomic_store(flag, 1); });
    while (atomic_load(flag) == 0) {
    }
}
