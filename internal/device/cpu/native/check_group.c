// The beginning and the end of a checked work-group, and the objects that its pointers lead to.
#include <stdlib.h>
#include <string.h>

#include "check.h"

void free_checked_group(struct checked_group *group) {
    if (!group)
        return;
    ledger_close(&group->reservations, NULL, 0);
    free(group->local.of_words.writes);
    free(group);
}

// One allocation has the stamps of words and of bytes, and the unwritten bits. Another launch's stamps may be from another clock.
static bool place_local_shadow(struct checked_group *group, uint64_t frame, uint64_t bytes) {
    struct watched *local = &group->local;
    uint64_t capacity = larger(group->local_capacity, bytes), words = capacity / WORD_BYTES;
    if (capacity > group->local_capacity) {
        free(local->of_words.writes);
        *local = (struct watched){.of_words.writes = calloc(2 * (words + capacity) * sizeof(stamp) + capacity, 1)};
        if (!(group->local_capacity = local->of_words.writes ? capacity : 0))
            return false;
        local->of_words.reads = local->of_words.writes + words;
        local->of_bytes.writes = local->of_words.reads + words;
        local->of_bytes.reads = local->of_bytes.writes + capacity;
    } else if (group->generation != group->checker->generation) {
        if (local->of_words.is_used)
            memset(local->of_words.writes, 0, 2 * words * sizeof(stamp));
        if (local->of_bytes.is_used)
            memset(local->of_bytes.writes, 0, 2 * capacity * sizeof(stamp));
        local->of_words.is_used = local->of_bytes.is_used = false;
    }
    local->start = frame;
    local->bytes = bytes;
    if (bytes > 0) {
        char *unwritten = memset(local->of_bytes.reads + capacity, -1, bytes);
        group->shared.unwritten_origin = (char *)((uintptr_t)unwritten - frame);
    }
    return true;
}

static void describe_range(struct member *member, const struct launch *launch) {
    member->dimensions = launch->dimensions;
    for (int d = 0; d < 3; d++) {
        member->offset[d] = launch->offset[d];
        member->global[d] = launch->global[d];
        member->local[d] = launch->local[d];
    }
}

static struct checked_group *begin_group(struct activation *activation, uint64_t frame) {
    struct checked_group *group = activation->group.checker;
    if (!group && !(group = activation->group.checker = calloc(1, sizeof *group)))
        return NULL;
    struct launch *launch = activation->launch, *root = activation->root->launch;
    struct brood_checker *checker = group->checker = *last_argument(root);
    group->member = launch == root ? &checker->root : *last_argument(launch);
    group->activation = activation;
    const struct brood_group *own = &activation->group;
    group->local_memory = (struct brood_object){frame, own->local_bytes, own->local_bytes, true};
    if (!checker->is_full)
        return group;
    if (!place_local_shadow(group, frame, own->local_bytes))
        return NULL;
    if (group->generation != checker->generation)
        memset(group->recent_spans, 0, sizeof group->recent_spans);
    group->generation = checker->generation;
    group->items = own->local_size[0] * own->local_size[1] * own->local_size[2];
    memset(group->item_flags, 0, group->items);
    group->barrier_site = group->other_barrier_site = 0;
    ledger_close(&group->reservations, NULL, 0); // of a group that has faulted
    if (!load_acquire(&group->member->started_at)) {
        spin_lock(&checker->lock);
        if (!group->member->dimensions)
            describe_range(group->member, launch);
        spin_unlock(&checker->lock);
    }
    start_clock(group);
    return group;
}

enum brood_group_status brood_check_run_group(const void *arguments, struct brood_group *own, void *frame) {
    struct activation *activation = activation_of(own->context);
    struct checked_group *group = activation->stalls > 0 ? own->checker : begin_group(activation, (uintptr_t)frame);
    if (!group) {
        scope_fail(activation->launch, BROOD_NO_MEMORY, NULL);
        return BROOD_GROUP_DONE;
    }
    enum brood_group_status status = activation->code->run_items(arguments, own, frame);
    if (!group->checker->is_full)
        return status;
    if (status == BROOD_GROUP_DIVERGED && group->barrier_site) {
        report_divergence(group, 0, group->items, group->barrier_site);
        return BROOD_GROUP_DONE;
    }
    if (status == BROOD_GROUP_DONE)
        ledger_close(&group->reservations, group->checker, BROOD_UNCOMMITTED_RESERVATION);
    return status;
}

static const struct brood_object *find_among(const struct brood_known_object *objects, uint64_t count, uint64_t address) {
    while (count > 1) {
        uint64_t half = count / 2;
        objects += objects[half].object.start <= address ? half : 0;
        count -= half;
    }
    return count > 0 && objects->object.start <= address && address < objects->end ? &objects->object : NULL;
}

static bool is_in_frame_of_ancestor(const struct member *member, uint64_t address) {
    enum { MAX_ANCESTORS = 8 };
    for (int i = 0; i < MAX_ANCESTORS && member; i++, member = member->parent)
        if (address - member->parents_frame < member->parents_frame_bytes)
            return true;
    return false;
}

// A child may run in the frame that its parent had, so only a capture is sure not to point into its own.
const struct brood_object *brood_check_find(struct checked_group *group, uint64_t address, uint64_t is_captured) {
    enum { NULL_BYTES = 4 << 10 };
    static const struct brood_object null, unknown = {0, INT64_MAX, INT64_MAX, false}, of_ancestor = {.start = BROOD_ANCESTORS_MEMORY};
    const struct brood_checker *checker = group->checker;
    uint64_t in_frame = address - group->local_memory.start;
    if (!is_captured && in_frame < group->activation->group.frame_bytes)
        return in_frame < group->local_memory.bytes ? &group->local_memory : &unknown;
    const struct brood_object *found = find_among(checker->objects, checker->own_count, address);
    if (found || (found = find_among(checker->objects + checker->own_count, checker->object_count - checker->own_count, address)))
        return found;
    return address < NULL_BYTES ? &null : is_in_frame_of_ancestor(group->member, address) ? &of_ancestor : &unknown;
}
