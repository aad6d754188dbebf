#include "case.h"

CASE {
    event_t copied = 0;
    if (wrong && lid >= 20)
        return;
    copied = async_work_group_copy(tile, a, 32, copied); // FINDS divergence: calls async_work_group_copy, which only 20 of the 32
    wait_group_events(1, &copied);                       // FINDS divergence: calls wait_group_events
}
