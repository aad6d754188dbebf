// Allotments spare workers the cache line of a pipe's end, which they would otherwise pass to and fro
// at every call. Where a call is routine, what the groups of a chunk will reserve is known. So the
// first reserves it all, and the last commits it all, as if these groups had run at one instant.
#include "activation.h"
#include "pipe.h"

// Keeps packets flowing to a kernel that waits for them.
enum { MOST_ALLOTTED_BYTES = 256 << 10 };

// Counts the groups of the chunk and the row, from the running one on, that have its size and only
// items for which a call is routine.
static uint64_t routine_groups(const struct activation *activation, uint64_t routine_ids) {
    const struct brood_group *group = &activation->group;
    uint64_t width = group->local_size[0], in_row = group->num_groups[0] - group->group_id[0];
    if (activation->edge_size[0] != width)
        in_row--;
    uint64_t first_id = group->global_offset[0] + group->group_id[0] * group->enqueued_local_size[0];
    return first_id < routine_ids ? smaller(smaller(in_row, activation->groups_left), (routine_ids - first_id) / width) : 0;
}

static void commit_held(struct allotment *allotment, enum brood_pipe_end which) {
    if (allotment->held.count > 0)
        pipe_commit(allotment->pipe, which, allotment->held);
    allotment->held.count = 0;
}

void end_allotments(struct activation *activation) {
    for (enum brood_pipe_end which = 0; which < COUNT(activation->allotments); which++) {
        struct allotment *allotment = &activation->allotments[which];
        commit_held(allotment, which);
        if (allotment->untaken.count > 0) // the launch has failed
            pipe_give_back(allotment->pipe, which, allotment->untaken);
        *allotment = (struct allotment){0};
    }
}

void brood_pipe_publish(struct brood_context *context) {
    for (enum brood_pipe_end which = BROOD_READ_END; which <= BROOD_WRITE_END; which++)
        commit_held(&activation_of(context)->allotments[which], which);
}

// A routine call, by some of the callers of a group.
struct call {
    struct pipe *pipe;
    enum brood_pipe_end end;
    uint32_t packet_bytes, packets_each, callers;
    uint64_t callers_in_group, routine_ids;
};

// Reserves for whole groups, since a gang's packets must be adjacent. If the pipe cannot serve even
// one, that group's calls go the ordinary way.
static void allot(struct activation *activation, const struct call *call, uint64_t groups) {
    struct allotment *allotment = &activation->allotments[call->end];
    *allotment = (struct allotment){.callers_left = call->callers_in_group};
    uint64_t packets = call->packets_each * call->callers_in_group;
    if (packets == 0 || packets > call->pipe->capacity)
        return;
    groups = smaller(groups, larger(MOST_ALLOTTED_BYTES / (packets * call->packet_bytes), 1));
    struct span span = pipe_claim(&activation->context, call->pipe, call->end, call->packet_bytes, packets, groups * packets);
    if (span.count > 0)
        *allotment = (struct allotment){.pipe = call->pipe, .untaken = span, .callers_left = span.count / call->packets_each};
}

static inline uint64_t take(struct activation *activation, const struct call *call) {
    struct allotment *allotment = &activation->allotments[call->end];
    if (unlikely(allotment->callers_left == 0)) {
        commit_held(allotment, call->end);
        allotment->pipe = NULL;
        uint64_t groups = routine_groups(activation, call->routine_ids);
        if (groups == 0)
            return 0;
        allot(activation, call, groups);
    }
    allotment->callers_left -= call->callers;
    if (!allotment->pipe)
        return 0;
    struct span span = {allotment->untaken.slot, call->packets_each * call->callers};
    allotment->untaken = (struct span){advance(call->pipe, span.slot, span.count), allotment->untaken.count - span.count};
    return pipe_grant(call->pipe, call->end, span);
}

uint64_t brood_pipe_take_for_items(struct brood_context *context, uint64_t routine_ids, void *pipe,
                                   enum brood_pipe_end end, uint32_t packet_bytes, uint32_t packets_each,
                                   uint32_t items) {
    struct activation *activation = activation_of(context);
    const uint64_t *size = activation->group.local_size;
    return take(activation, &(struct call){pipe, end, packet_bytes, packets_each, items, size[0] * size[1] * size[2], routine_ids});
}

uint64_t brood_pipe_take_for_group(struct brood_context *context, uint64_t routine_ids, void *pipe,
                                   enum brood_pipe_end end, uint32_t packet_bytes, uint32_t packets) {
    return take(activation_of(context), &(struct call){pipe, end, packet_bytes, packets, 1, 1, routine_ids});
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
