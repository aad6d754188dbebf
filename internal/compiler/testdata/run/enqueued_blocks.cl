#include "check.h"

typedef struct { char c; double d; } Padded;
typedef struct { int words[300]; } Large;

TEST(captures_of_every_size_arrive)
{
    int id = get_global_id(0);
    char c = id;
    bool flag = id & 1;
    short3 narrow = (short3)(1, 2, id);
    double16 wide = id;
    Padded padded = {id, id + 0.5};
    Large large;
    for (int i = 0; i < 300; i++)
        large.words[i] = id + i;
    ENQUEUE(5, ^{
        CHECK(c == id && flag == (id & 1) && narrow.z == id && wide.sf == id);
        CHECK(padded.c == id && padded.d == id + 0.5);
        CHECK(large.words[get_global_id(0) * 70] == id + get_global_id(0) * 70);
    });
}

TEST(arrays_are_copied)
{
    int array[5] = {0, 1, 2, 3, 4};
    ENQUEUE(5, ^{ CHECK(array[get_global_id(0)] == get_global_id(0)); });
    for (int i = 0; i < 5; i++)
        array[i] = -1;
}

kernel void with_a_local_array(global Results *results)
{
    local int ids[GROUP];
    ids[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(ids[GROUP - 1 - get_local_id(0)] == get_group_id(0) * GROUP + GROUP - 1 - get_local_id(0));
}

TEST(a_child_calls_a_kernel_and_has_events_and_local_buffers_at_once)
{
    clk_event_t first, marker;
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(3 * GROUP, GROUP), 0, NULL, &first, ^{ with_a_local_array(results); });
    CHECK(enqueue_marker(get_default_queue(), 1, &first, &marker) == CLK_SUCCESS);
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(GROUP, GROUP), 1, &marker, NULL, ^(local void *buffer) {
        local int *negated = buffer;
        negated[get_local_id(0)] = -get_local_id(0);
        with_a_local_array(results);
        CHECK(negated[GROUP - 1] == 1 - GROUP);
    }, (uint)(GROUP * sizeof(int)));
    release_event(first);
    release_event(marker);
}

TEST(a_block_is_both_called_and_enqueued)
{
    int amount = OPAQUE(2);
    void (^add)(void) = ^{ atomic_add(&results->scratch[0], amount); };
    amount = 0;
    if (get_global_id(0) > 0)
        return;
    add();
    clk_event_t added;
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(3), 0, NULL, &added, add);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &added, NULL,
                   ^{ CHECK(results->scratch[0] == 8); });
    release_event(added);
}

TEST(local_buffers_come_before_the_captures)
{
    long8 scale = OPAQUE(3);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(8, 4),
                   ^(local void *first, local void *second) {
                       local int *a = first, *b = second;
                       size_t id = get_local_id(0);
                       a[id] = id;
                       b[id] = scale.s7 * id;
                       barrier(CLK_LOCAL_MEM_FENCE);
                       CHECK(a[3 - id] + b[3 - id] == 4 * (3 - id));
                   },
                   16u, 16u);
}

global Results *global results_for_children;

TEST(a_block_needs_no_captures)
{
    results_for_children = results;
    ENQUEUE(1, ^{
        global Results *results = results_for_children;
        CHECK(get_global_size(0) == 1);
    });
}

static void count_down(global Results *results, int depth)
{
    if (depth == 0)
        CHECK(true);
    else
        ENQUEUE(1, ^{ count_down(results, depth - 1); });
}

TEST(a_function_enqueues_itself) { count_down(results, 5); }

TEST(ranges_have_up_to_three_dimensions)
{
    size_t offset[3] = {1, 2, 3}, global_size[3] = {4, 2, 3}, local_size[3] = {2, 1, 3}, plane[2] = {4, 2};
    enqueue_kernel(get_default_queue(), 0, ndrange_3D(offset, global_size, local_size), ^{
        CHECK(get_work_dim() == 3 && get_global_offset(2) == 3 && get_global_size(1) == 2 && get_local_size(2) == 3);
        CHECK(get_global_linear_id() == get_global_id(0) - 1 + 4 * (get_global_id(1) - 2) + 8 * (get_global_id(2) - 3));
    });
    enqueue_kernel(get_default_queue(), 0, ndrange_2D(plane), ^{ CHECK(get_work_dim() == 2 && get_global_size(2) == 1); });
}

TEST(blocks_can_be_queried)
{
    void (^block)(void) = ^{ results->scratch[0] = 1; };
    CHECK(get_kernel_work_group_size(block) >= get_kernel_preferred_work_group_size_multiple(block));
    CHECK(get_kernel_preferred_work_group_size_multiple(block) > 0);
}

TEST(handles_compare_with_their_null_values)
{
    queue_t queue = CLK_NULL_QUEUE;
    clk_event_t event = CLK_NULL_EVENT;
    CHECK(queue == CLK_NULL_QUEUE && get_default_queue() != queue);
    CHECK(event == CLK_NULL_EVENT && !is_valid_event(event) && !is_valid_reserve_id(CLK_NULL_RESERVE_ID));
    CHECK(enqueue_kernel(queue, 0, ndrange_1D(1), ^{}) == CLK_ENQUEUE_FAILURE);
}
