// Runs kernels that are written in C on the real runtime. They pass plain data through deques, events, scopes and pipes.
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// As OpenCL C sees it, in which an access is atomic only where it says so.
#define _Atomic
#define LIKELY(condition) (condition)
#define __builtin_elementwise_min(a, b) ((a) < (b) ? (a) : (b))
typedef void *brood_handle;
#include "../runtime.h"

#define global
#include "../../../../compiler/builtin/library/cpu/lease.h"
#undef global

enum { WORKERS = 4, ROUNDS = 20, TREES = 4, NODES = 1 << 9, PACKETS = 6000, NO_WAIT = 0, WAIT_KERNEL = 1 };

static struct brood_pool *pool;
static void *queue;
static sem_t finished;

static void *work(void *index) {
    struct brood_outcome outcome;
    for (bool is_first = true; brood_work(pool, (uintptr_t)index, is_first, &outcome) != BROOD_TURN_CLOSED; is_first = false) {
        assert(outcome.failure == BROOD_NO_FAILURE);
        sem_post(&finished);
    }
    return NULL;
}

static void start(const struct brood_kernel *kernel, uint64_t groups, const void *arguments) {
    struct brood_request request = {
        .kernel = (uintptr_t)kernel, .default_queue = (uintptr_t)queue, .argument_bytes = kernel->argument_bytes,
        .range = {.dimensions = 1, .global = {groups, 1, 1}, .local = {1, 1, 1}},
    };
    assert(brood_pool_start(pool, &request, arguments, NULL));
}

static void await(unsigned launches) {
    while (launches > 0)
        launches -= sem_wait(&finished) == 0;
}

#define KERNEL(function, Arguments, kernel_flags)                                                                    \
    {                                                                                                                \
        .run = function, .name = #function, .lanes = 1, .flags = BROOD_KERNEL_USES_CONTEXT | (kernel_flags),         \
        .fixed_bytes = BROOD_FRAME_ALIGNMENT, .argument_bytes = sizeof(Arguments), .argument_alignment = _Alignof(Arguments), \
    }

// ---- A node hands its count down to two children, and a third that waits for them adds theirs up.

struct node {
    uint64_t *counts, index;
};

static brood_group_function plant, divide, add;
static const struct brood_kernel planting = KERNEL(plant, struct node, 0), dividing = KERNEL(divide, struct node, 0),
                                 adding = KERNEL(add, struct node, 0);

static void enqueue(struct brood_group *group, const struct brood_kernel *kernel, struct node node, uint32_t waits, void **list, void **event) {
    int flags = node.index % 3 ? NO_WAIT : WAIT_KERNEL;
    int64_t captures = brood_enqueue_row(group->context, queue, (void *)kernel, flags, sizeof node, 1, waits, list, event, false);
    assert(captures >= 0);
    memcpy((void *)captures, &node, sizeof node);
}

static enum brood_group_status plant(const void *arguments, struct brood_group *group, void *) {
    uint64_t *counts = ((const struct node *)arguments)->counts + group->group_id[0] * NODES;
    counts[1] = 1;
    enqueue(group, &dividing, (struct node){counts, 1}, 0, NULL, NULL);
    return BROOD_GROUP_DONE;
}

static enum brood_group_status divide(const void *arguments, struct brood_group *group, void *) {
    struct node node = *(const struct node *)arguments;
    if (node.index % 16 == 0)
        sched_yield(); // so that thieves get a turn on any machine
    if (2 * node.index >= NODES)
        return BROOD_GROUP_DONE;
    void *events[2];
    for (int side = 0; side < 2; side++) {
        node.counts[2 * node.index + side] = node.counts[node.index];
        enqueue(group, &dividing, (struct node){node.counts, 2 * node.index + side}, 0, NULL, &events[side]);
    }
    enqueue(group, &adding, node, 2, events, NULL);
    for (int side = 0; side < 2; side++)
        brood_release_event(group->context, events[side]);
    return BROOD_GROUP_DONE;
}

static enum brood_group_status add(const void *arguments, struct brood_group *, void *) {
    const struct node *node = arguments;
    node->counts[node->index] += node->counts[2 * node->index] + node->counts[2 * node->index + 1];
    return BROOD_GROUP_DONE;
}

static void grow_trees(void) {
    static uint64_t counts[TREES][NODES];
    start(&planting, TREES, &(struct node){counts[0], 0});
    await(1);
    for (int tree = 0; tree < TREES; tree++)
        assert(counts[tree][1] == NODES - 1);
}

// ---- Two siblings keep in step on two workers by relaxed accesses, so that no lock orders them by chance.

static struct {
    unsigned arrived, is_set;
    uint64_t before_event, before_end[2];
    void *user_event;
} meeting;

static brood_group_function convene, call_siblings, meet, follow_event, follow_end;
static const struct brood_kernel convening = KERNEL(convene, struct node, 0), calling = KERNEL(call_siblings, struct node, 0),
                                 meets = KERNEL(meet, struct node, 0), following_event = KERNEL(follow_event, struct node, 0),
                                 following_end = KERNEL(follow_end, struct node, 0);

static void await_count(unsigned *count, unsigned wanted) {
    while (PEEK(*count) < wanted)
        sched_yield();
}

static enum brood_group_status convene(const void *, struct brood_group *group, void *) {
    void *ended;
    meeting.user_event = brood_create_user_event(group->context);
    enqueue(group, &calling, (struct node){0}, 0, NULL, &ended);
    enqueue(group, &following_end, (struct node){0}, 1, &ended, NULL);
    brood_release_event(group->context, ended);
    return BROOD_GROUP_DONE;
}

static enum brood_group_status call_siblings(const void *, struct brood_group *group, void *) {
    for (uint64_t side = 0; side < 2; side++)
        enqueue(group, &meets, (struct node){NULL, side}, 0, NULL, NULL);
    return BROOD_GROUP_DONE;
}

static enum brood_group_status meet(const void *arguments, struct brood_group *group, void *) {
    uint64_t side = ((const struct node *)arguments)->index;
    __atomic_fetch_add(&meeting.arrived, 1, __ATOMIC_RELAXED);
    await_count(&meeting.arrived, 2);
    if (side == 0) {
        meeting.before_event++;
        brood_set_user_event_status(group->context, meeting.user_event, 0);
        __atomic_store_n(&meeting.is_set, 1, __ATOMIC_RELAXED);
        await_count(&meeting.arrived, 3);
        usleep(2000); // so that this one ends the scope
    } else {
        await_count(&meeting.is_set, 1);
        enqueue(group, &following_event, (struct node){0}, 1, &meeting.user_event, NULL);
    }
    meeting.before_end[side]++;
    return BROOD_GROUP_DONE;
}

static enum brood_group_status follow_event(const void *, struct brood_group *, void *) {
    meeting.before_event++;
    __atomic_fetch_add(&meeting.arrived, 1, __ATOMIC_RELAXED);
    return BROOD_GROUP_DONE;
}

static enum brood_group_status follow_end(const void *, struct brood_group *group, void *) {
    assert(meeting.before_end[0] + meeting.before_end[1] + meeting.before_event == 4);
    brood_release_event(group->context, meeting.user_event);
    return BROOD_GROUP_DONE;
}

static void hold_meeting(void) {
    memset(&meeting, 0, sizeof meeting);
    start(&convening, 1, &(struct node){0});
    await(1);
}

// ---- A stage adds one to each packet that it passes on.

struct stage {
    void *in, *out;
    uint64_t packets; // for each group
};

static bool move(struct brood_group *group, void *pipe, pipe_end end, uint64_t *packet) {
    ulong reservation = __brood_gang_once_reserve_some(group->context, pipe, end, sizeof *packet, 1, 0);
    if (BROOD_RESERVED_COUNT(reservation) == 0)
        return false;
    uint64_t *slot = (uint64_t *)((char *)pipe + BROOD_PIPE_HEADER_BYTES) + BROOD_RESERVED_SLOT(reservation);
    memcpy(end == BROOD_READ_END ? packet : slot, end == BROOD_READ_END ? slot : packet, sizeof *packet);
    if (*packet % 512 == 0)
        sched_yield(); // so that others commit out of turn
    __brood_gang_once_commit(group->context, pipe, end, reservation, false);
    return true;
}

static enum brood_group_status relay(const void *arguments, struct brood_group *group, void *packet) {
    const struct stage *stage = arguments;
    for (; group->resume < 2 * stage->packets; group->resume++) {
        bool reads = group->resume % 2 == 0;
        if (!move(group, reads ? stage->in : stage->out, reads ? BROOD_READ_END : BROOD_WRITE_END, packet))
            return BROOD_GROUP_BLOCKED;
        *(uint64_t *)packet += reads;
    }
    return BROOD_GROUP_DONE;
}

// The host feeds a group that has its ends to itself, then a launch of four, then two launches that take leases from each other.
static void stream(uint32_t capacity) {
    static const struct brood_kernel relaying = KERNEL(relay, struct stage, BROOD_KERNEL_WAITS | BROOD_KERNEL_USES_PIPES);
    enum { PIPES = 4 };
    struct brood_allocation pipes[PIPES];
    for (int i = 0; i < PIPES; i++) {
        pipes[i] = brood_allocate_buffer(brood_pipe_bytes(sizeof(uint64_t), capacity));
        brood_pipe_init(pipes[i].start, sizeof(uint64_t), capacity);
    }
    start(&relaying, 1, &(struct stage){pipes[0].start, pipes[1].start, PACKETS});
    start(&relaying, 4, &(struct stage){pipes[1].start, pipes[2].start, PACKETS / 4});
    for (int i = 0; i < 2; i++)
        start(&relaying, 1, &(struct stage){pipes[2].start, pipes[3].start, PACKETS / 2});
    uint64_t sent = 0, received = 0, sum = 0;
    for (uint64_t packet; received < PACKETS; sched_yield()) {
        while (sent < PACKETS && brood_pipe_transfer(pool, pipes[0].start, BROOD_WRITE_END, &sent, sizeof sent))
            sent++;
        for (; brood_pipe_transfer(pool, pipes[3].start, BROOD_READ_END, &packet, sizeof packet); received++)
            sum += packet;
    }
    await(4);
    assert(sum == PACKETS * (PACKETS - 1) / 2 + 3 * PACKETS);
    for (int i = 0; i < PIPES; i++)
        brood_deallocate(pipes[i]);
}

int main(void) {
    sem_init(&finished, 0, 0);
    pool = brood_pool_create(WORKERS, 1, 1 << 30);
    queue = brood_queue_create(pool, false);
    pthread_t workers[WORKERS];
    for (uintptr_t i = 0; i < WORKERS; i++)
        pthread_create(&workers[i], NULL, work, (void *)i);
    for (int round = 0; round < ROUNDS; round++) {
        grow_trees();
        hold_meeting();
    }
    for (uint32_t capacity = 50; capacity < PACKETS; capacity *= 4)
        stream(capacity);
    brood_pool_close(pool);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
}
