// Parents that launch more children than the device queue holds, from within one group.
// out[0] counts the children that found their captures whole, and out[1] the refusals.

#define ONE ndrange_1D(1)
#define LAUNCH(...) \
    if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, __VA_ARGS__) != CLK_SUCCESS) atomic_inc(&out[1])

kernel void small(global int *out, int each)
{
    for (int i = 0; i < each; i++) {
        int a = i + get_global_id(0), b = ~a;
        LAUNCH(ONE, ^{ atomic_add(out, a == ~b); });
    }
}

typedef struct {
    int words[20000];
} Large;

kernel void large(global int *out, int each)
{
    Large large;
    for (int i = 0; i < each; i++) {
        large.words[0] = large.words[19999] = 1 + i + get_global_id(0);
        int sum = 2 * large.words[0];
        LAUNCH(ONE, ^{ atomic_add(out, large.words[0] + large.words[19999] == sum); });
    }
}

// Each child has a child of another size, with an event.
kernel void large_with_grandchildren(global int *out, int each)
{
    Large large = {{1}};
    for (int i = 0; i < each; i++)
        LAUNCH(ONE, ^{
            int one = large.words[0];
            clk_event_t event;
            LAUNCH(ONE, 0, NULL, &event, ^{ atomic_add(out, one); });
            release_event(event);
        });
}

// The first child of each parent is the next parent.
kernel void nested(global int *out, int each, int depth)
{
    if (depth > 1)
        LAUNCH(ONE, ^{ nested(out, each, depth - 1); });
    small(out, each);
}

kernel void in_order(global int *out, int each)
{
    clk_event_t last = create_user_event(), next;
    set_user_event_status(last, CL_COMPLETE);
    for (int i = 0; i < each; i++, last = next) {
        LAUNCH(ONE, 1, &last, &next, ^{ *out += *out == i; });
        release_event(last);
    }
    release_event(last);
}

// Each child has several groups, whose loops give way.
kernel void large_and_yielding(global int *out, int each)
{
    Large large = {{200}};
    for (int i = 0; i < each; i++)
        LAUNCH(ndrange_1D(2, 1), ^{
            for (int turns = 0; turns < large.words[0] + atomic_or(&out[2], 0);)
                turns++;
            atomic_add(out, get_group_id(0));
        });
}

void poll(global int *out)
{
    if (!atomic_or(&out[2], 0))
        LAUNCH(ONE, ^{ poll(out); });
}

// Its first children end only after it.
kernel void awaited(global int *out, int each)
{
    LAUNCH(ONE, ^{ poll(out); });
    LAUNCH(ONE, ^{ while (!atomic_or(&out[2], 0)) {} });
    small(out, each);
    atomic_inc(&out[2]);
}

kernel void with_a_fault(global int *out, int each, global int *null)
{
    LAUNCH(ONE, ^{ *null = 1; });
    small(out, each);
}

// The children use the end of the pipe that their parent has leased.
kernel void sharing_a_pipe(global int *out, int each, write_only pipe int packets)
{
    for (int i = 0; i < 100; i++)
        write_pipe(packets, &i);
    LAUNCH(ONE, ^{ atomic_add(&out[2], write_pipe(packets, &each) == 0); });
    small(out, each);
}
