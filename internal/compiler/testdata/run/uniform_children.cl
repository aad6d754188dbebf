// Options: -cl-std=CL2.0 -g -cl-uniform-work-group-size
#include "check.h"

TEST(a_local_size_must_divide_the_range)
{
    size_t size[2] = {8, 9}, even[2] = {4, 3}, uneven[2] = {4, 2};
    CHECK(enqueue_kernel(get_default_queue(), 0, ndrange_1D(10, 4), ^{ CHECK(false); }) == CLK_INVALID_NDRANGE);
    CHECK(enqueue_kernel(get_default_queue(), 0, ndrange_2D(size, uneven), ^{ CHECK(false); }) == CLK_INVALID_NDRANGE);
    CHECK(enqueue_kernel(get_default_queue(), 0, ndrange_2D(size, even), ^{ CHECK(get_local_size(1) == 3); }) == CLK_SUCCESS);
}

TEST(a_chosen_local_size_divides_the_range)
{
    if (get_global_id(0) > 0)
        return;
    void (^check)(void) = ^{
        CHECK(get_local_size(0) == get_enqueued_local_size(0) && get_local_size(1) == get_enqueued_local_size(1));
    };
    size_t size[2] = {7, 303};
    CHECK(ENQUEUE(1009, check) == CLK_SUCCESS && ENQUEUE(1002, check) == CLK_SUCCESS && ENQUEUE(0, check) == CLK_SUCCESS);
    CHECK(enqueue_kernel(get_default_queue(), 0, ndrange_2D(size), check) == CLK_SUCCESS);
}
