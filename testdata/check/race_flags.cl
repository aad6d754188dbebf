#include "case.h"

CASE {
    a[id] = 1;
    if (id > 0)
        return;
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ a[100] = a[0]; });
    enqueue_kernel(get_default_queue(), wrong ? CLK_ENQUEUE_FLAGS_NO_WAIT : CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(1), ^{
        a[101] = a[31]; // FINDS race: enqueued at .*:8\) reads element 31 .* writes at .*:4
    });

    clk_event_t gate = create_user_event();
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &gate, 0, ^{ a[103] = a[102]; });
    a[102] = 1;
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
}
