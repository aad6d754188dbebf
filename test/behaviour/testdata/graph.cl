// Runs a graph of launches that the host describes, and notes on one clock when each ran.

#define MAX_CHILDREN 6

enum kind { WITHOUT_EVENT, WITH_EVENT, MARKER, SETS_USER_EVENT };

typedef struct {
    int kind, flags, groups;
    int awaited; // a bit for each earlier sibling
    int first_child, children;
    int started, ended, groups_run;
} Node;

void run(global Node *nodes, global int *clock, int index);

int enqueue_node(global Node *nodes, global int *clock, int index, uint count,
                 const clk_event_t *wait_list, clk_event_t *event)
{
    queue_t queue = get_default_queue();
    int kind = nodes[index].kind;
    if (kind == MARKER)
        return enqueue_marker(queue, count, wait_list, event);

    clk_event_t user = CLK_NULL_EVENT;
    if (kind == SETS_USER_EVENT)
        retain_event(*event = user = create_user_event());
    if (kind != WITH_EVENT)
        event = NULL;
    return enqueue_kernel(queue, nodes[index].flags, ndrange_1D(nodes[index].groups, 1), count,
                          wait_list, event, ^{
        run(nodes, clock, index);
        if (is_valid_event(user) && get_group_id(0) == 0) {
            set_user_event_status(user, CL_COMPLETE);
            release_event(user);
        }
    });
}

void enqueue_children(global Node *nodes, global int *clock, global Node *parent)
{
    clk_event_t events[MAX_CHILDREN], wait_list[MAX_CHILDREN];
    for (int i = 0; i < parent->children; i++) {
        int index = parent->first_child + i;
        uint count = 0;
        for (int j = 0; j < i; j++)
            if (nodes[index].awaited >> j & 1)
                wait_list[count++] = events[j];
        enqueue_node(nodes, clock, index, count, count ? wait_list : NULL, &events[i]);
    }
    for (int i = 0; i < parent->children; i++)
        if (nodes[parent->first_child + i].kind != WITHOUT_EVENT)
            release_event(events[i]);
}

void run(global Node *nodes, global int *clock, int index)
{
    global Node *node = &nodes[index];
    atomic_min(&node->started, atomic_inc(clock));
    if (get_group_id(0) == 0)
        enqueue_children(nodes, clock, node);
    atomic_inc(&node->groups_run);
    atomic_max(&node->ended, atomic_inc(clock));
}

kernel void run_graph(global Node *nodes, global int *clock) { run(nodes, clock, 0); }
