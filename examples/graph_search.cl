// Breadth-first search, in which each level launches the next, sized to the vertices that it found.
// The host starts one work-item and never learns how many levels there were.
//
// The edges of vertex v lead to targets[first_edge[v]] up to, but not including,
// targets[first_edge[v + 1]]. Each vertex gets its distance from the start, or -1.
//
//     brood run examples/graph_search.cl vertices=6 start=0 first_edge=0,2,3,4,5,5,6 \
//         targets=1,2,3,3,4,0 distance=zeros:6 found=zeros:6 found_count=zeros:1 -p distance

#define UNSEEN (-1)
#define MANY_EDGES 256

// A block captures a struct whole, so one carries all that the children share.
typedef struct {
    global const uint *first_edge, *targets;
    global int *distance;
    // The vertices in the order of their discovery. Each level is a run of them.
    global uint *found, *found_count;
} Search;

void discover(Search search, uint vertex, int distance) {
    if (atomic_cmpxchg(&search.distance[vertex], UNSEEN, distance) == UNSEEN)
        search.found[atomic_inc(search.found_count)] = vertex;
}

// A vertex with many edges gets a work-item for each, unless the queue is full.
void follow_edges(Search search, uint vertex, int distance) {
    uint first = search.first_edge[vertex], count = search.first_edge[vertex + 1] - first;
    void (^follow)(void) = ^{ discover(search, search.targets[first + get_global_id(0)], distance); };
    if (count >= MANY_EDGES &&
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count), follow) == CLK_SUCCESS)
        return;
    for (uint i = 0; i < count; i++)
        discover(search, search.targets[first + i], distance);
}

// Expands the vertices found since `begin`. The event completes only when the children of
// follow_edges have too, so the next level sees all that this one found.
void expand_level(Search search, uint begin, int distance) {
    uint end = *search.found_count;
    if (begin == end)
        return;
    queue_t queue = get_default_queue();
    clk_event_t expanded;
    int status = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(end - begin), 0, NULL, &expanded,
                                ^{ follow_edges(search, search.found[begin + get_global_id(0)], distance + 1); });
    if (status == CLK_SUCCESS) {
        status = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 1, &expanded, NULL,
                                ^{ expand_level(search, end, distance + 1); });
        release_event(expanded);
    }
    if (status != CLK_SUCCESS)
        printf("the search stopped at distance %d: enqueue_kernel gave %d\n", distance, status);
}

kernel void graph_search(global const uint *first_edge, global const uint *targets, uint vertices, uint start,
                         global int *distance, global uint *found, global uint *found_count) {
    Search search = {first_edge, targets, distance, found, found_count};
    for (uint vertex = 0; vertex < vertices; vertex++)
        distance[vertex] = UNSEEN;
    *found_count = 0;
    discover(search, start, 0);
    expand_level(search, 0, 0);
}
