#include "case.h"

CASE {
    if (id > 0)
        return;
    queue_t queue = get_default_queue();
    clk_event_t events[2], last[1];
    for (int i = 0; i < 2 + wrong; i++)
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 0, 0, events + i, ^{}); // FINDS out-of-bounds: writes element 2 of 'events'
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 2 + wrong, events, 0, ^{}); // FINDS out-of-bounds: reads .* 'events'
    if (enqueue_marker(queue, 1, events + 1, last + wrong) == CLK_SUCCESS)                      // FINDS out-of-bounds: writes element 1 of 'last'
        release_event(last[0]);
    capture_event_profiling_info(events[0], CLK_PROFILING_COMMAND_EXEC_TIME, a + 252 + 2 * wrong); // FINDS out-of-bounds: writes 16 bytes at offset 1016 of 'a'
    release_event(events[0]);
    release_event(events[1]);
}
