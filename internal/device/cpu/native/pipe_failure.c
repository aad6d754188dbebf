// Mends a pipe after a failed launch has left reservations open.
#include <stdlib.h>

#include "pipe.h"

static uint64_t retreat(const struct pipe *pipe, uint64_t position, uint32_t count) {
    return (uint32_t)position >= count ? position - count : position - count + pipe->capacity - LAP;
}

void pipe_give_back(struct pipe *pipe, enum brood_pipe_end which, struct span span) {
    struct end *end = &pipe->ends[which];
    uint64_t position = load_acquire(&end->reserved);
    bool is_last = position != LEASED && (uint32_t)retreat(pipe, position, span.count) == span.slot;
    if (is_last && atomic_compare_exchange_strong(&end->reserved, &position, retreat(pipe, position, span.count)))
        return;
    struct unread *unread = which == BROOD_READ_END ? malloc(sizeof *unread) : NULL;
    if (!unread)
        return;
    spin_lock(&end->lock);
    uint32_t origin = load_acquire(&end->lease.committed);
    struct unread **link = &end->unread;
    while (*link && slots_after(pipe, origin, (*link)->span.slot) > slots_after(pipe, origin, span.slot))
        link = &(*link)->next;
    *unread = (struct unread){span, *link};
    *link = unread;
    spin_unlock(&end->lock);
}

static void move_packet(struct pipe *pipe, uint32_t to, uint64_t from) {
    uint64_t bytes = pipe->packet_bytes;
    memmove(pipe->slots + to * bytes, pipe->slots + from % pipe->capacity * bytes, bytes);
}

// Moves the unread packets on to just before the position, and returns their start.
static uint64_t restore_unread(struct pipe *pipe, struct end *end, uint64_t position) {
    for (struct unread *unread; (unread = end->unread); free(unread)) {
        end->unread = unread->next;
        for (uint64_t n = unread->span.count; n-- > 0;) {
            position = retreat(pipe, position, 1);
            move_packet(pipe, position, unread->span.slot + n);
        }
    }
    return position;
}

// Moves the parked packets up to the position, over the gaps between them, and returns their end.
static uint64_t close_gaps(struct pipe *pipe, struct end *end, uint64_t position) {
    for (uint32_t i = 0; i < end->parked_count; i++) {
        for (uint64_t n = 0; n < end->parked[i].count; n++) {
            move_packet(pipe, position, end->parked[i].slot + n);
            position = advance(pipe, position, 1);
        }
    }
    return position;
}

void brood_pipe_drop_reservations(void *handle, enum brood_pipe_end which) {
    struct pipe *pipe = handle;
    struct end *end = &pipe->ends[which];
    spin_lock(&end->lock);
    uint64_t position = which == BROOD_READ_END ? restore_unread(pipe, end, load_acquire(&end->reserved))
                                                : close_gaps(pipe, end, load_acquire(&end->lease.committed));
    end->parked_count = 0;
    store_release(&end->reserved, position);
    store_release(&end->lease.committed, position);
    store_release(&end->first_parked_slot, NO_SLOT);
    spin_unlock(&end->lock);
}
