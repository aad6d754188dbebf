// The beginning and the end of a launch by the host.
#include <stdlib.h>
#include <string.h>

#include "activation.h"
#include "fault.h"

// One block of memory holds the root, its launch and the arguments.
static struct root *root_allocate(const struct brood_kernel *kernel, uint64_t argument_bytes) {
    size_t alignment = larger(_Alignof(struct root), kernel->argument_alignment);
    size_t launch_at = round_up(sizeof(struct root), alignment);
    char *memory = malloc(alignment + launch_at + arguments_offset(kernel) +
                          larger(argument_bytes, kernel->argument_bytes));
    if (!memory)
        return NULL;
    struct root *root = (struct root *)round_up((uintptr_t)memory + 1, alignment);
    ((void **)root)[-1] = memory;
    memset(root, 0, sizeof *root);
    root->launch = (struct launch *)((char *)root + launch_at);
    return root;
}

static void root_free(struct root *root) { free(((void **)root)[-1]); }

// Replaces the size of each local buffer with its offset in the frame.
static void place_local_buffers(struct launch *launch, const uint64_t *positions, uint64_t count) {
    uint64_t offset = launch->kernel->local_variable_bytes;
    for (uint64_t i = 0; i < count; i++) {
        char *argument = launch_arguments(launch) + positions[i];
        uint64_t size;
        memcpy(&size, argument, sizeof size);
        memcpy(argument, &offset, sizeof offset);
        offset += round_up(size, BROOD_FRAME_ALIGNMENT);
    }
    launch->local_units = offset / BROOD_FRAME_ALIGNMENT;
}

// Returns NULL for lack of memory.
static struct crew *crew_for(struct brood_pool *pool, const struct brood_request *request,
                             const char *arguments, const uint64_t *local_offsets) {
    const struct brood_kernel *kernel = (const struct brood_kernel *)request->kernel;
    struct root *root = root_allocate(kernel, request->argument_bytes);
    if (!root)
        return NULL;
    root->scope.root = root;
    root->scope.timed = true;
    store_relaxed(&root->scope.live, 1);
    root->default_queue = (void *)request->default_queue;
    root->outcome.ticket = request->ticket;

    struct launch *launch = root->launch;
    *launch = (struct launch){.kernel = kernel,
                              .scope = &root->scope,
                              .owns_scope = true,
                              .dimensions = request->range.dimensions};
    for (int d = 0; d < 3; d++) {
        launch->offset[d] = request->range.offset[d];
        launch->global[d] = request->range.global[d];
        launch->local[d] = request->range.local[d];
    }
    if (request->argument_bytes > 0)
        memcpy(launch_arguments(launch), arguments, request->argument_bytes);
    place_local_buffers(launch, local_offsets, request->local_count);

    struct crew *crew = crew_create(pool, launch);
    if (!crew)
        root_free(root);
    return crew;
}

bool brood_pool_start(struct brood_pool *pool, const struct brood_request *request,
                      const char *arguments, const uint64_t *local_offsets,
                      struct brood_outcome *outcome) {
    handlers_refresh();
    struct crew *crew = crew_for(pool, request, arguments, local_offsets);
    if (!crew) {
        uint64_t now = now_ns();
        *outcome = (struct brood_outcome){.ticket = request->ticket, .started = now, .ended = now,
                                          .failure = BROOD_NO_MEMORY, .failed_kernel = request->kernel};
        return true;
    }
    crew->brief = request->brief;
    crew->shared = !request->brief;
    // Work that is there already comes first, or a long chain of launches could starve it.
    struct brood_seat *seat = request->here && !work_is_visible(pool) ? brood_borrow_seat(pool) : NULL;
    if (seat)
        return run_errand(seat, crew, outcome);
    spin_lock(&pool->lock);
    crew_open(pool, crew);
    spin_unlock(&pool->lock);
    pool_announce(pool);
    return false;
}

void root_register_with_arena(struct brood_pool *pool, struct root *root) {
    spin_lock(&pool->lock);
    pool->enqueuing_roots += !load_relaxed(&root->uses_arena);
    store_release(&root->uses_arena, true);
    spin_unlock(&pool->lock);
}

void root_retire(struct brood_pool *pool, struct root *root, struct brood_outcome *outcome) {
    *outcome = root->outcome;
    outcome->ended = root->scope.ended;
    outcome->started = root->scope.started ? root->scope.started : root->scope.ended;
    outcome->children = root->children;
    outcome->advice = root->advice;
    outcome->printed = root->printed;
    outcome->printed_bytes = root->printed_bytes;
    if (root->uses_arena) {
        spin_lock(&pool->lock);
        if (--pool->enqueuing_roots == 0)
            arena_trim(&pool->arena);
        spin_unlock(&pool->lock);
    }
    root_free(root);
}
