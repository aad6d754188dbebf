// Device events. A launch waits on one event at a time, and looks at the rest of its list when
// that one completes, so a dependency needs no memory of its own.
#include "activation.h"

#define CLK_NULL_EVENT ((void *)UINTPTR_MAX)

_Static_assert(sizeof(struct event) <= MIN_CELL_BYTES, "an event must fit its cell");

void event_release(struct brood_worker_slot *slot, struct event *event) {
    if (load_acquire(&event->references) == 1 || atomic_fetch_sub(&event->references, 1) == 1)
        event_free(slot, event);
}

static void write_times(const struct event *event, uint64_t *destination) {
    destination[0] = event->timed ? event->ended - event->started : 0;
    destination[1] = event->timed ? event->completed - event->started : 0;
}

struct list event_complete(struct event *event, int status) {
    if (event->timed)
        event->completed = now_ns();
    spin_lock(&event->lock);
    if (event->times_destination)
        write_times(event, event->times_destination);
    if (load_relaxed(&event->status) > 0)
        store_release(&event->status, status);
    struct list waiters = event->waiters;
    event->waiters.count = 0;
    spin_unlock(&event->lock);
    return waiters;
}

// Tells whether the event now holds the launch.
static bool wait_if_pending(struct event *event, struct launch *launch) {
    if (load_acquire(&event->status) <= 0)
        return false;
    spin_lock(&event->lock);
    bool pending = load_relaxed(&event->status) > 0;
    if (pending)
        list_push_front(&event->waiters, &launch->link);
    spin_unlock(&event->lock);
    return pending;
}

bool await_events(struct brood_worker_slot *slot, struct launch *launch) {
    for (; launch->wait_count > 0; launch->wait_count--) {
        struct event *event = *awaited_event(launch, launch->wait_count - 1);
        if (launch->cancellation != BROOD_EVENT_NEVER_SET && launch->cancellation != BROOD_FAULTED) {
            if (wait_if_pending(event, launch))
                return false;
            if (load_relaxed(&event->status) < 0)
                launch->cancellation = BROOD_EVENT_FAILED;
        }
        event_release(slot, event);
    }
    return true;
}

bool chain_launches(struct launch *first, struct launch *second) {
    struct event *event = first->scope;
    if (!first->owns_scope || second->wait_count != 1 || *awaited_event(second, 0) != event || second->cancellation ||
        load_acquire(&event->references) != 2 || event->times_destination)
        return false;
    store_relaxed(&event->magic, 0);
    event->timed = false;
    event->successor = second;
    second->wait_count = 0;
    return true;
}

struct list cancel_all_waiters(struct arena *arena) {
    struct list cancelled = {0};
    for (size_t offset = 0; offset < arena->used_bytes; offset += MIN_CELL_BYTES) {
        struct event *event = (struct event *)(arena->base + offset);
        if (!is_event_cell(arena, event))
            continue;
        for (struct launch *launch; (launch = list_pop_back(&event->waiters));) {
            launch->cancellation = BROOD_EVENT_NEVER_SET;
            list_push_front(&cancelled, &launch->link);
        }
    }
    return cancelled;
}

// ---- The built-ins. Those whose event is not valid do nothing.

static struct brood_worker_slot *slot_of(struct brood_context *context) {
    struct activation *activation = activation_of(context);
    root_use_arena(activation->slot->pool, activation->root);
    return activation->slot;
}

void *brood_create_user_event(struct brood_context *context) {
    struct event *event = event_create(slot_of(context));
    if (!event) {
        advise(activation_of(context)->root, BROOD_QUEUE_WAS_FULL);
        return CLK_NULL_EVENT;
    }
    event->set_by_user = true;
    return event;
}

int brood_is_valid_event(struct brood_context *context, void *event) {
    return event_is_valid(slot_of(context)->pool, event);
}

void brood_retain_event(struct brood_context *context, void *handle) {
    struct event *event = handle;
    if (brood_is_valid_event(context, event))
        event->references += PROGRAM_REFERENCE;
}

void brood_release_event(struct brood_context *context, void *handle) {
    struct event *event = handle;
    if (!brood_is_valid_event(context, event))
        return;
    uint64_t references = load_relaxed(&event->references);
    do {
        if (references < PROGRAM_REFERENCE)
            return;
    } while (!atomic_compare_exchange_weak(&event->references, &references,
                                           references - PROGRAM_REFERENCE));
    if (references == PROGRAM_REFERENCE)
        event_free(slot_of(context), event);
}

void brood_set_user_event_status(struct brood_context *context, void *handle, int status) {
    struct event *event = handle;
    if (!brood_is_valid_event(context, event) || !event->set_by_user || status > 0)
        return;
    struct list waiters = event_complete(event, status);
    if (waiters.count > 0) {
        struct brood_worker_slot *slot = slot_of(context);
        deque_push(slot, &waiters);
        pool_announce(slot->pool);
    }
}

void brood_capture_event_times(struct brood_context *context, void *handle, void *times) {
    struct event *event = handle;
    if (!brood_is_valid_event(context, event) || !times)
        return;
    // A bad pointer must fault here, in the kernel, and not later under the lock.
    for (int i = 0; i < 2; i++)
        atomic_fetch_or((volatile _Atomic uint64_t *)times + i, 0);
    spin_lock(&event->lock);
    if (load_relaxed(&event->status) > 0)
        event->times_destination = times;
    else
        write_times(event, times);
    spin_unlock(&event->lock);
}
