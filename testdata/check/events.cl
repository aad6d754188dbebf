#include "case.h"

CASE {
    clk_event_t done, gate = create_user_event(); // FINDS unreleased-event: from create_user_event that is never released \(64 times\)
    retain_event(gate);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &gate, &done, ^{ a[id] = 1; }); // FINDS unreleased-event: work-item 7 .* from enqueue_kernel
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
    if (!wrong)
        release_event(gate);
    if (!wrong || id != 7)
        release_event(done);
}
