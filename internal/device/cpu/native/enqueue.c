// enqueue_kernel and enqueue_marker. A child is a record in the worker slot's part of the arena, which
// the running activation holds until the child may start.
#include <stdlib.h>

#include "activation.h"

enum {
    CLK_SUCCESS = 0,
    CLK_OUT_OF_RESOURCES = -5,
    CLK_INVALID_ARG_SIZE = -51,
    CLK_INVALID_EVENT_WAIT_LIST = -57,
    CLK_EVENT_ALLOCATION_FAILURE = -100,
    CLK_ENQUEUE_FAILURE = -101,
    CLK_INVALID_QUEUE = -102,
    CLK_INVALID_NDRANGE = -160,
    CLK_DEVICE_QUEUE_FULL = -161,
};

// What kernels and markers have in common.
struct command {
    struct activation *parent;
    const struct queue *queue;
    uint32_t wait_count;
    void *const *wait_list;
    void **event;
};

void *brood_queue_create(struct brood_pool *pool, bool profiling) {
    struct queue *queue = arena_reserve(&pool->arena) ? malloc(sizeof *queue) : NULL;
    if (queue)
        queue->profiling = profiling;
    return queue;
}

uint32_t brood_block_lanes(void *block_kernel) {
    return ((const struct brood_kernel *)block_kernel)->lanes;
}

// Fails the parent if it ignores the code. Otherwise it is the parent's to deal with.
COLD static int refuse(struct activation *parent, bool is_ignored, const struct brood_refusal *refusal) {
    struct root *root = parent->root;
    int code = refusal->code;
    if (is_ignored) {
        if (scope_fail(parent->launch, BROOD_CHILD_REFUSED, parent->group.group_id) &&
            (root->outcome.refusal = malloc(sizeof *refusal)))
            *root->outcome.refusal = *refusal;
    } else if (code == CLK_INVALID_QUEUE && !parent->context.default_queue) {
        advise(root, BROOD_NO_DEFAULT_QUEUE);
    } else if (code == CLK_DEVICE_QUEUE_FULL || code == CLK_EVENT_ALLOCATION_FAILURE) {
        advise(root, BROOD_QUEUE_WAS_FULL);
    }
    return code;
}

#define CALL_ADDRESS ((uintptr_t)__builtin_return_address(0) - 1)

ALWAYS_INLINE int check_command(const struct command *command) {
    struct activation *parent = command->parent;
    if (unlikely(!command->queue))
        return CLK_INVALID_QUEUE;
    root_use_arena(parent->slot->pool, parent->root);
    if (unlikely((command->wait_count == 0) != (command->wait_list == NULL)))
        return CLK_INVALID_EVENT_WAIT_LIST;
    for (uint32_t i = 0; i < command->wait_count; i++)
        if (!event_is_valid(parent->slot->pool, command->wait_list[i]))
            return CLK_INVALID_EVENT_WAIT_LIST;
    if (command->event) { // a bad pointer must fault now, before there is a record to lose
        void *volatile *event = command->event;
        *event = *event;
        (void)*(const volatile bool *)&command->queue->profiling;
    }
    return CLK_SUCCESS;
}

static inline bool is_valid_local_size(const uint64_t local[3]) {
    for (int d = 0; d < 3; d++)
        if (local[d] - 1 >= BROOD_MAX_GROUP_SIZE)
            return false;
    return local[0] * local[1] * local[2] <= BROOD_MAX_GROUP_SIZE;
}

// Fills in the unused dimensions and a missing local size, and tells whether the range is valid.
ALWAYS_INLINE bool complete_range(const struct brood_pool *pool, const struct brood_kernel *kernel,
                                  struct brood_range *range, uint64_t *items) {
    if (range->dimensions - 1 >= 3)
        return false;
    uint64_t any_local = 0, end;
    *items = 1;
#pragma GCC unroll 3
    for (unsigned d = 0; d < 3; d++) {
        if (d >= range->dimensions) {
            range->offset[d] = 0;
            range->global[d] = range->local[d] = 1;
            continue;
        }
        any_local |= range->local[d];
        if (__builtin_add_overflow(range->offset[d], range->global[d], &end) ||
            __builtin_mul_overflow(*items, range->global[d], items) || *items > INT64_MAX)
            return false;
    }
    if (any_local)
        return is_valid_local_size(range->local);
    if (*items > MIN_CHILD_GROUP) {
        struct brood_range copy = *range; // so that the range itself can stay in registers
        choose_child_local_size(pool, kernel, copy.global, copy.local);
        *range = copy;
    } else {
        for (int d = 0; d < 3; d++)
            range->local[d] = range->global[d];
    }
    return true;
}

uint32_t brood_child_group_size(struct brood_context *context, void *block_kernel, uint64_t global0,
                                uint64_t global1, uint64_t global2, uint64_t local0, uint64_t local1,
                                uint64_t local2, uint32_t dimensions) {
    struct brood_range range = {.dimensions = dimensions,
                                .global = {global0, global1, global2},
                                .local = {local0, local1, local2}};
    uint64_t items;
    if (!complete_range(activation_of(context)->slot->pool, block_kernel, &range, &items))
        return 0;
    return range.local[0] * range.local[1] * range.local[2];
}

static inline uint64_t local_bytes_of(const struct brood_kernel *kernel, uint32_t count, const uint64_t *sizes) {
    uint64_t total = kernel->local_variable_bytes;
    for (uint32_t i = 0; i < count; i++)
        total += smaller(sizes[i], UINT32_MAX);
    return total;
}

static inline int check_local_sizes(const struct brood_kernel *kernel, uint32_t count,
                                    const uint64_t *sizes) {
    for (uint32_t i = 0; i < count; i++)
        if (sizes[i] == 0)
            return CLK_INVALID_ARG_SIZE;
    return local_bytes_of(kernel, count, sizes) > BROOD_MAX_LOCAL_BYTES ? CLK_OUT_OF_RESOURCES : CLK_SUCCESS;
}

ALWAYS_INLINE bool give_own_scope(const struct command *command, struct launch *launch) {
    struct event *event = event_create(command->parent->slot);
    if (!event)
        return false;
    store_relaxed(&event->references, PROGRAM_REFERENCE + 1);
    store_relaxed(&event->live, 1);
    event->timed = command->queue->profiling;
    event->outer = launch->scope;
    event->root = command->parent->root;
    launch->scope = event;
    launch->owns_scope = true;
    return true;
}

// Makes a record of the given size and leaves it with the parent, to be filled in at once.
ALWAYS_INLINE int hold(const struct command *command, int flags, size_t bytes,
                       struct launch **result) {
    struct activation *parent = command->parent;
    struct brood_worker_slot *slot = parent->slot;
    struct event *scope = parent->launch->scope;
    bytes += (size_t)command->wait_count * sizeof(struct event *);
    if (unlikely(bytes > MAX_CELL_BYTES))
        return CLK_OUT_OF_RESOURCES;
    unsigned cell_class = class_for_bytes(bytes);
    if (unlikely(slot->cells.bins[cell_class].count == 0 || (command->event && slot->cells.bins[EVENT_CLASS].count == 0))) {
        make_room(parent, cell_class);
        if (command->event)
            make_room(parent, EVENT_CLASS);
        int error = check_command(command); // a child may have released an event of the wait list
        if (error)
            return error;
    }
    struct launch *launch = cell_take(&slot->pool->arena, &slot->cells, cell_class);
    if (unlikely(!launch))
        return CLK_DEVICE_QUEUE_FULL;
    launch->scope = scope;
    launch->cell_class = cell_class;
    launch->owns_scope = false;
    launch->cancellation = BROOD_NO_FAILURE;
    if (command->event && !give_own_scope(command, launch)) {
        cell_give(&slot->pool->arena, &slot->cells, cell_class, launch);
        return CLK_EVENT_ALLOCATION_FAILURE;
    }
    launch->wait_count = command->wait_count;
    for (uint32_t i = 0; i < command->wait_count; i++) {
        struct event *event = command->wait_list[i];
        atomic_fetch_add_explicit(&event->references, 1, memory_order_relaxed);
        *awaited_event(launch, i) = event;
        parent->held.have_wait_lists = true;
    }
    if (command->event) // only now, since it may be an element of the wait list
        *command->event = launch->scope;

    scope_add_launch(slot, scope);
    parent->has_called_runtime = true;
    list_push_front(held_list(parent, flags), &launch->link);
    *result = launch;
    return CLK_SUCCESS;
}

static inline void place_local_buffers(struct launch *launch, const struct brood_kernel *kernel,
                                       uint64_t *arguments, uint32_t count, const uint64_t *sizes) {
    uint64_t offset = kernel->local_variable_bytes;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = offset;
        offset += round_up(sizes[i], BROOD_FRAME_ALIGNMENT);
    }
    launch->local_units = offset / BROOD_FRAME_ALIGNMENT;
}

// Where the captures go, from the start of the record.
static inline size_t captures_offset(const struct brood_kernel *kernel) {
    if (!(kernel->flags & BROOD_KERNEL_CAPTURES_BY_POINTER))
        return arguments_offset(kernel) + kernel->capture_offset;
    return round_up(arguments_offset(kernel) + kernel->argument_bytes,
                    larger(kernel->argument_alignment, 8));
}

// Returns the address of the captures, or an error.
ALWAYS_INLINE int64_t enqueue_kernel(const struct command *command, const struct brood_kernel *kernel, int flags,
                                     uint32_t capture_bytes, struct brood_range *range, uint32_t local_count,
                                     const uint64_t *local_sizes) {
    uint64_t items;
    int error = check_command(command);
    if (error || (error = check_local_sizes(kernel, local_count, local_sizes)))
        return error;
    if (unlikely((unsigned)flags > WAIT_WORK_GROUP))
        return CLK_ENQUEUE_FAILURE;
    if (unlikely(!complete_range(command->parent->slot->pool, kernel, range, &items)))
        return CLK_INVALID_NDRANGE;

    size_t arguments_at = arguments_offset(kernel);
    size_t captures_at = captures_offset(kernel);
    size_t bytes = larger(captures_at + capture_bytes, arguments_at + kernel->argument_bytes);
    struct launch *launch;
    if ((error = hold(command, flags, bytes, &launch)))
        return error;

    launch->kernel = items > 0 ? kernel : NULL;
    launch->dimensions = range->dimensions;
    for (int d = 0; d < 3; d++) {
        launch->offset[d] = range->offset[d];
        launch->global[d] = range->global[d];
        launch->local[d] = range->local[d];
    }
    char *arguments = (char *)launch + arguments_at, *captures = (char *)launch + captures_at;
    place_local_buffers(launch, kernel, (uint64_t *)arguments, local_count, local_sizes);
    if (kernel->flags & BROOD_KERNEL_CAPTURES_BY_POINTER &&
        kernel->capture_offset < kernel->argument_bytes)
        *(void **)(arguments + kernel->capture_offset) = captures;
    return (intptr_t)captures;
}

ALWAYS_INLINE int64_t enqueue_or_refuse(const struct command *command, const struct brood_kernel *kernel, int flags,
                                        uint32_t capture_bytes, struct brood_range *range, uint32_t local_count,
                                        const uint64_t *local_sizes, bool is_ignored, uintptr_t call) {
    int64_t captures = enqueue_kernel(command, kernel, flags, capture_bytes, range, local_count, local_sizes);
    if (unlikely(captures < 0))
        return refuse(command->parent, is_ignored, &(struct brood_refusal){
            .code = captures,
            .kernel = (uintptr_t)kernel,
            .range = *range,
            .local_bytes = local_bytes_of(kernel, local_count, local_sizes),
            .call = call,
        });
    return captures;
}

int64_t brood_enqueue_kernel(struct brood_context *context, void *queue, void *block_kernel,
                             int flags, uint32_t capture_bytes, uint64_t global0, uint64_t global1,
                             uint64_t global2, uint64_t local0, uint64_t local1, uint64_t local2,
                             uint64_t offset0, uint64_t offset1, uint64_t offset2,
                             uint32_t dimensions, uint32_t wait_count, void *const *wait_list,
                             void **event, uint32_t local_count, const uint64_t *local_sizes, int is_ignored) {
    const struct command command = {activation_of(context), queue, wait_count, wait_list, event};
    struct brood_range range = {dimensions,
                                {offset0, offset1, offset2},
                                {global0, global1, global2},
                                {local0, local1, local2}};
    return enqueue_or_refuse(&command, block_kernel, flags, capture_bytes, &range, local_count, local_sizes, is_ignored, CALL_ADDRESS);
}

int64_t brood_enqueue_row(struct brood_context *context, void *queue, void *block_kernel, int flags, uint32_t capture_bytes,
                          uint64_t items, uint32_t wait_count, void *const *wait_list, void **event, int is_ignored) {
    const struct command command = {activation_of(context), queue, wait_count, wait_list, event};
    struct brood_range range = {.dimensions = 1, .global = {items, 1, 1}, .local = {0, 1, 1}};
    return enqueue_or_refuse(&command, block_kernel, flags, capture_bytes, &range, 0, NULL, is_ignored, CALL_ADDRESS);
}

static int enqueue_marker(const struct command *command) {
    int error = check_command(command);
    if (error)
        return error;
    if (command->wait_count == 0)
        return CLK_INVALID_EVENT_WAIT_LIST;
    if (!command->event)
        return CLK_SUCCESS;
    struct launch *launch;
    if ((error = hold(command, NO_WAIT, sizeof *launch, &launch)))
        return error;
    launch->kernel = NULL;
    return CLK_SUCCESS;
}

int brood_enqueue_marker(struct brood_context *context, void *queue, uint32_t wait_count,
                         void *const *wait_list, void **event, int is_ignored) {
    const struct command command = {activation_of(context), queue, wait_count, wait_list, event};
    int code = enqueue_marker(&command);
    if (unlikely(code != CLK_SUCCESS))
        return refuse(command.parent, is_ignored, &(struct brood_refusal){.code = code, .call = CALL_ADDRESS});
    return CLK_SUCCESS;
}
