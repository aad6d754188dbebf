// Small children in each of the ways in which the CPU runs them: called in turn, in a loop of their own code, and in lanes.

#define QUEUE get_default_queue()
#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define ONE ndrange_1D(1)

// It returns its argument, as `steps` is 0, but looks like work that is worth a lane.
int churn(int value, int steps)
{
    for (int i = 0; i < steps; i++)
        for (int j = 0; j < steps; j++)
            value = (value ^ value >> 7) * 31 + j;
    return value;
}

// What an item knows of its place.
int digest(void)
{
    int sum = get_work_dim();
#pragma unroll
    for (uint d = 0; d < 3; d++) {
        sum = sum * 3 + get_global_id(d) + 2 * get_global_size(d) + 5 * get_global_offset(d) + 7 * get_local_id(d) +
              11 * get_local_size(d) + 13 * get_enqueued_local_size(d) + 17 * get_group_id(d) + 19 * get_num_groups(d);
    }
    return sum;
}

// A child has seven words of `ranges`: where its results go, its size and offset in x and y, and its local size.
#define EACH_CHILD(name, launch, result)                                                        \
    kernel void name(global int *out, global const int *ranges, int steps)                      \
    {                                                                                           \
        global const int *own = ranges + 7 * get_global_id(0);                                  \
        int first = own[0];                                                                     \
        size_t size[2] = {own[1], own[2]}, from[2] = {own[3], own[4]}, group[2] = {own[5], own[6]}; \
        enqueue_kernel(QUEUE, NO_WAIT, launch, ^{ out[first + get_global_linear_id()] += result; }); \
    }

EACH_CHILD(short_rows, ndrange_1D(from[0], size[0], group[0]), digest())
EACH_CHILD(long_rows, ndrange_1D(from[0], size[0], group[0]), churn(digest(), steps))
EACH_CHILD(short_tiles, ndrange_2D(from, size, group), digest())
EACH_CHILD(long_tiles, ndrange_2D(from, size, group), churn(digest(), steps))
EACH_CHILD(blind_tiles, ndrange_2D(from, size, group), 1000 * get_global_id(1) + get_global_id(0))

// Only `out` and `steps` are the same for all children: the others change places, or are two values in turn.
void trade(global int *out, int steps, int node, int a, int b, int c)
{
    out[node] += churn(100 * a + 10 * b + c, steps);
    for (int side = 0; side < 2 && node < 512; side++) {
        int next = side ? 7 : c;
        enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ trade(out, steps, 2 * node + side, b, a, next); });
    }
}

kernel void traded(global int *out, int steps, int a, int b, int c) { trade(out, steps, 1, a, b, c); }

// Each child counts itself and launches one that does so too. Then the culprit writes through null.
#define WITH_CULPRIT(name, work, launch)                                                        \
    kernel void name(global int *out, global int *null, int children, int culprit, int steps)   \
    {                                                                                           \
        for (int i = 0; i < children; i++) {                                                    \
            enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{                                              \
                ((volatile global int *)out)[i] += work;                                        \
                launch;                                                                         \
                if (i == culprit)                                                               \
                    *(volatile global int *)null = 1;                                           \
            });                                                                                 \
        }                                                                                       \
    }

#define GRANDCHILD enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ out[children + i]++; })

// A pointer chase gains nothing from lanes.
int chase(global int *out, int at, int steps)
{
    for (int i = 0; i < steps; i++)
        out[at = out[at]] = i;
    return 1;
}

WITH_CULPRIT(faulty_loop, 1, )
WITH_CULPRIT(faulty_calls, chase(out, i, steps), GRANDCHILD)
WITH_CULPRIT(faulty_lanes, churn(1, steps), GRANDCHILD)

// The culprit's children are of its own block, and so in the bundle that is running.
void descend(global int *out, global int *null, int node, int culprit, int steps)
{
    ((volatile global int *)out)[node] += chase(out, node, steps);
    for (int side = 0; side < 2 && node < 512; side++)
        enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ descend(out, null, 2 * node + side, culprit, steps); });
    if (node == culprit)
        *(volatile global int *)null = 1;
}

kernel void faulty_tree(global int *out, global int *null, int culprit, int steps) { descend(out, null, 1, culprit, steps); }

// Each link waits for the one before. The program keeps the event of one, and launches a second child after it.
#define LINKED(name, work)                                                                      \
    kernel void name(global int *out, global int *null, int links, int culprit, int kept)       \
    {                                                                                           \
        clk_event_t previous, held, next;                                                       \
        for (int i = 0; i < links; i++) {                                                       \
            enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1 + i / 70), i > 0, i > 0 ? &previous : NULL, &next, ^{ \
                if (i == culprit)                                                               \
                    *null = 1;                                                                  \
                else if (get_global_id(0) == i / 70)                                            \
                    work;                                                                       \
            });                                                                                 \
            if (i > 0)                                                                          \
                release_event(previous);                                                        \
            if (previous = next, i == kept)                                                     \
                retain_event(held = next);                                                      \
        }                                                                                       \
        release_event(previous);                                                                \
        enqueue_kernel(QUEUE, NO_WAIT, ONE, 1, &held, NULL, ^{ out[links] = out[kept]; });      \
        release_event(held);                                                                    \
    }

#define COUNT_ON out[i] = i > 0 ? out[i - 1] + 1 : 1

LINKED(linked_leaves, COUNT_ON)
LINKED(linked_parents, enqueue_kernel(QUEUE, NO_WAIT, ONE, ^{ COUNT_ON; }))

// Each level launches a leaf and then the next level, of which one is small and the other is not. The work fills a turn.
#define LEVELS(name, leaf_items, level_items)                                                   \
    kernel void name(global int *out, int levels, int steps)                                    \
    {                                                                                           \
        if (get_global_id(0) > 0 || levels == 0)                                                \
            return;                                                                             \
        out[1] = churn(levels, steps);                                                          \
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(leaf_items), ^{ if (get_global_id(0) == 0) out[0]++; }); \
        out[2] = max(out[2], ++out[3] - out[0]);                                                \
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(level_items), ^{ name(out, levels - 1, steps); }); \
    }

LEVELS(large_leaves, 300, 1)
LEVELS(small_leaves, 1, 300)

kernel void after_the_group_before(volatile global int *out)
{
    int i = get_global_id(0);
    while (i > 0 && out[i - 1] == 0) {
    }
    enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ONE, ^{ out[i] = 1; });
}
