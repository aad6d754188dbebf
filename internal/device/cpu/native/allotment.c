// Allotments spare workers the cache line of a pipe's end, which they would otherwise pass to and fro
// at every call. Where a call is routine, what the groups of a chunk will reserve is known. So the
// first reserves it all, and the last commits it all, as if these groups had run at one instant.
#include "activation.h"
#include "pipe.h"

// Keeps packets flowing to a kernel that waits for them.
enum { MOST_ALLOTTED_BYTES = 256 << 10 };

// Counts the running group, and those after it in its chunk and its row that have the same size.
static uint64_t groups_alike(const struct activation *activation) {
    const struct brood_group *group = &activation->group;
    uint64_t in_row = group->num_groups[0] - group->group_id[0];
    if (activation->edge_size[0] != group->local_size[0])
        in_row--;
    return smaller(in_row, activation->groups_left);
}

static void commit_held(struct allotment *allotment, enum brood_pipe_end which) {
    if (allotment->held.count > 0)
        pipe_commit(allotment->pipe, which, allotment->held);
    allotment->held.count = 0;
}

void end_allotments(struct activation *activation) {
    for (enum brood_pipe_end which = 0; which < COUNT(activation->allotments); which++) {
        commit_held(&activation->allotments[which], which);
        activation->allotments[which] = (struct allotment){0};
    }
}

// Reserves for whole groups, since a gang's packets must be adjacent. If the pipe cannot serve even
// one, that group's calls go the ordinary way.
static void allot(struct activation *activation, struct pipe *pipe, enum brood_pipe_end which,
                  uint32_t packet_bytes, uint64_t packets_each, uint64_t callers) {
    struct allotment *allotment = &activation->allotments[which];
    commit_held(allotment, which);
    *allotment = (struct allotment){.callers_left = callers};
    uint64_t packets = packets_each * callers;
    if (packets == 0 || packets > pipe->capacity)
        return;
    uint64_t groups = smaller(groups_alike(activation), larger(MOST_ALLOTTED_BYTES / (packets * packet_bytes), 1));
    struct span span = pipe_claim(&activation->context, pipe, which, packet_bytes, packets, groups * packets);
    if (span.count > 0)
        *allotment = (struct allotment){.pipe = pipe, .next_slot = span.slot, .callers_left = span.count / packets_each};
}

static inline uint64_t take(struct activation *activation, struct pipe *pipe, enum brood_pipe_end which,
                            uint32_t packet_bytes, uint32_t packets_each, uint32_t callers, uint64_t callers_in_group) {
    struct allotment *allotment = &activation->allotments[which];
    if (unlikely(allotment->callers_left == 0))
        allot(activation, pipe, which, packet_bytes, packets_each, callers_in_group);
    allotment->callers_left -= callers;
    if (!allotment->pipe)
        return 0;
    struct span span = {allotment->next_slot, packets_each * callers};
    allotment->next_slot = advance(pipe, span.slot, span.count);
    return pipe_grant(pipe, which, span);
}

uint64_t brood_pipe_take_for_items(struct brood_context *context, void *pipe, enum brood_pipe_end end,
                                   uint32_t packet_bytes, uint32_t packets_each, uint32_t items) {
    struct activation *activation = activation_of(context);
    const uint64_t *size = activation->group.local_size;
    return take(activation, pipe, end, packet_bytes, packets_each, items, size[0] * size[1] * size[2]);
}

uint64_t brood_pipe_take_for_group(struct brood_context *context, void *pipe, enum brood_pipe_end end,
                                   uint32_t packet_bytes, uint32_t packets) {
    return take(activation_of(context), pipe, end, packet_bytes, packets, 1, 1);
}

void brood_pipe_divide(void *pipe, uint64_t reservation, uint64_t *words, uint32_t count) {
    uint32_t slot = BROOD_RESERVED_SLOT(reservation), each = BROOD_RESERVED_COUNT(reservation) / count;
    for (uint32_t i = 0; i < count; i++, slot = advance(pipe, slot, each))
        words[i] = reservation_of(slot, each);
}

bool allotment_holds_commit(struct brood_context *context, struct pipe *pipe, enum brood_pipe_end which,
                            struct span span) {
    struct allotment *allotment = context ? &activation_of(context)->allotments[which] : NULL;
    if (!allotment || allotment->pipe != pipe)
        return false;
    if (!join(pipe, &allotment->held, span)) {
        commit_held(allotment, which);
        allotment->held = span;
    }
    return true;
}
