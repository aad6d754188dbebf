// Runs a graph of launches that the host describes, and notes on one clock when each ran.

#define MAX_CHILDREN 6

enum kind { WITHOUT_EVENT, WITH_EVENT, MARKER, SETS_USER_EVENT };

typedef struct {
    int kind, flags, groups;
    int awaited; // a bit for each earlier sibling
    int first_child, children;
    int started, ended, groups_run;
    // A swarm is a tree of small children with no events. A member overlaps if the clock moves while it runs.
    int swarm, swarm_started, swarm_ended, swarm_run, overlaps;
} Node;

// Its loops make it worth a lane. They take one step each.
void join_swarm(global Node *node, global int *clock, int members, int not_before)
{
    int started = atomic_inc(clock);
    uint noise = started;
    for (uint i = 0; i <= (uint)node->swarm / 1000; i++)
        for (uint j = 0; j <= (uint)node->groups / 1000; j++)
            noise = sqrt(sqrt((float)(noise ^ noise >> 7) * 3 + j));
    int ended = atomic_inc(clock), others = members - 1;
    atomic_min(&node->swarm_started, started > not_before ? started : -1);
    atomic_max(&node->swarm_ended, ended);
    atomic_add(&node->overlaps, ended > started + 1 && noise != 1);
    atomic_inc(&node->swarm_run);
    for (int part = 0; part < min(others, 3); part++) {
        int share = (others + 2 - part) / 3;
        void (^member)(void) = ^{ join_swarm(node, clock, share, ended); };
        if (share % 2)
            enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), member);
        else
            enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), member);
    }
}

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
    if (node->swarm > 0)
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(1), ^{ join_swarm(node, clock, node->swarm, 0); });
    atomic_inc(&node->groups_run);
    atomic_max(&node->ended, atomic_inc(clock));
}

kernel void run_graph(global Node *nodes, global int *clock) { run(nodes, clock, 0); }
