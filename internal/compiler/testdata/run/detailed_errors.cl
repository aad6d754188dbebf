// Options: -cl-std=CL2.0 -g
#include "check.h"

TEST(enqueue_says_what_was_wrong)
{
    queue_t queue = CLK_NULL_QUEUE;
    CHECK(enqueue_kernel(queue, 0, ndrange_1D(1), ^{}) == CLK_INVALID_QUEUE);
}
