// Arrays where a built-in function takes a pointer.
#include "check.h"

#define AFTER(count, list, event, ...) \
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), count, list, event, __VA_ARGS__)

TEST(events)
{
    global int *step = results->scratch + get_global_id(0);
    clk_event_t first[1], rows[2][1];
    struct {
        clk_event_t events[1];
    } third;
    AFTER(0, NULL, first, ^{ *step = 1; });
    AFTER(1, first, (rows[1]), ^{ *step *= 2; });
    AFTER(1, rows[1], third.events, ^(local void *unused) { *step += 3; }, 4u);
    AFTER(1, third.events, NULL, ^{ CHECK(*step == 5); });
    release_event(first[0]);
    release_event(rows[1][0]);
    release_event(third.events[0]);
}

TEST(captured_events)
{
    global int *step = results->scratch + get_global_id(0);
    clk_event_t events[1];
    ^{ AFTER(0, NULL, events, ^{ *step = 1; }); }();
    ^{ AFTER(1, events, NULL, ^{ CHECK(*step == 1); }); }();
    release_event(events[0]);
}

TEST(address_spaces)
{
    int own[2] = {4, 5};
    CHECK(to_private(own)[1] == 5 && to_global(results->scratch) == results->scratch);
}

void forward(read_only pipe int in, write_only pipe int out)
{
    int packet[1];
    read_pipe(in, packet);
    write_pipe(out, packet);
}
