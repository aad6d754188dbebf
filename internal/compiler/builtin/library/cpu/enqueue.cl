// Child launches and device events.
#include "runtime.h"
#include "subgroup.h"

#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma clang diagnostic ignored "-Wparentheses"

#define BUILTIN __attribute__((overloadable))

global char *__brood_gang_once_child_records(brood_context_pointer parent, uint site, brood_handle block_kernel,
                                             int flags, uint bytes) {
    global struct brood_cursor *cursor = &parent->cursors[site];
    global char *first = cursor->next;
    if (!LIKELY((ulong)cursor->end - (ulong)first >= bytes))
        return brood_open_bundle(parent, site, block_kernel, flags, bytes);
    cursor->next = first + bytes;
    return first;
}

// A vector would stay one, in a gang too.
typedef struct {
    size_t x, y, z;
} triple;

static inline triple padded(const size_t *values, uint dimensions, size_t unused) {
    return (triple){values[0], dimensions > 1 ? values[1] : unused, dimensions > 2 ? values[2] : unused};
}

static inline bool are_below(size_t x, size_t y, size_t z, size_t limit) { return x < limit & y < limit & z < limit; }

static inline bool has_up_to(triple sizes, uint items) {
    return are_below(sizes.x - 1, sizes.y - 1, sizes.z - 1, BROOD_MAX_SMALL_ITEMS) & (uint)sizes.x * (uint)sizes.y * (uint)sizes.z <= items;
}

// Tells whether a range is valid, and is one small group that the block's records can describe.
// It has no branches, which would each be a mask in a gang.
static inline bool is_small(const brood_range *range, brood_handle block_kernel) {
    uint recorded = __brood_record_dimensions(block_kernel), dimensions = recorded ? recorded : 1;
    triple size = padded(range->global_size, dimensions, 1), offset = padded(range->offset, dimensions, 0);
    triple named = padded(range->local_size, dimensions, 0), group = padded(range->local_size, dimensions, 1);
    bool is_one_group = (named.x | named.y | named.z) == 0 | (group.x == size.x & group.y == size.y & group.z == size.z);
    return range->dimensions == dimensions & has_up_to(size, BROOD_MAX_SMALL_ITEMS) &
           are_below(offset.x, offset.y, offset.z, INT_MAX - BROOD_MAX_SMALL_ITEMS) &
           (is_one_group | (__brood_ignores_groups(block_kernel) & has_up_to(group, BROOD_MAX_GROUP_SIZE)));
}

static inline void store_extent(global char *record_end, const brood_range *range, uint dimensions, uint d) {
    if (d < dimensions) {
        global uint *extent = (global uint *)record_end - 2 * (dimensions - d);
        extent[0] = range->global_size[d];
        extent[1] = range->offset[d];
    }
}

// Returns false if the runtime has no bundle for the child. No call of the runtime comes between
// the taking of a record and its filling, so the stores do not depend on that.
static inline bool append_record(uint site, brood_handle block_kernel, int flags, const brood_range *range,
                                 const void *captures, uint capture_bytes) {
    uint bytes = __brood_record_bytes(block_kernel), dimensions = __brood_record_dimensions(block_kernel);
    global char *first = __brood_gang_once_child_records(context(), site, block_kernel, flags, bytes * __brood_gang_size());
    global char *record = first + (size_t)bytes * __brood_gang_rank();
    __builtin_memcpy((global ulong *)record, captures, capture_bytes);
    store_extent(record + bytes, range, dimensions, 0);
    store_extent(record + bytes, range, dimensions, 1);
    store_extent(record + bytes, range, dimensions, 2);
    return context()->cursors[site].end != 0;
}

int __brood_enqueue_kernel(brood_handle queue, int flags, const brood_range *range,
                           uint wait_count, const brood_handle *wait_list, brood_handle *event,
                           brood_handle block_kernel, const void *captures, uint capture_bytes,
                           uint local_count, const size_t *local_sizes) {
    int is_ignored = __brood_is_result_ignored();
    bool is_plain = wait_count == 0 & !wait_list & !event & local_count == 0;
    int site = __brood_child_site(
        block_kernel, flags, is_plain, range->dimensions,
        range->global_size[0], range->global_size[1], range->global_size[2],
        range->local_size[0], range->local_size[1], range->local_size[2],
        range->offset[0], range->offset[1], range->offset[2]);
    if (site >= 0 && __brood_may_append() && LIKELY(is_plain & queue != 0 & is_small(range, block_kernel)) &&
        LIKELY(append_record(site, block_kernel, flags, range, captures, capture_bytes)))
        return __brood_result(is_ignored, CLK_SUCCESS);
    long destination;
    if (range->dimensions == 1 & range->offset[0] == 0 & range->local_size[0] == 0 & local_count == 0)
        destination = brood_enqueue_row(context(), queue, block_kernel, flags, capture_bytes, range->global_size[0],
                                        wait_count, wait_list, event, is_ignored);
    else
        destination = brood_enqueue_kernel(
            context(), queue, block_kernel, flags, capture_bytes,
            range->global_size[0], range->global_size[1], range->global_size[2],
            range->local_size[0], range->local_size[1], range->local_size[2],
            range->offset[0], range->offset[1], range->offset[2], range->dimensions,
            wait_count, wait_list, event, local_count, local_sizes, is_ignored);
    // Copied here, where their size is a constant, the captures go from registers to the record.
    // The type tells the compiler how the record aligns them.
    if (destination >= 0)
        __builtin_memcpy(__brood_captures_of(block_kernel, (global ulong *)destination), captures, capture_bytes);
    return __brood_result(is_ignored, destination < 0 ? destination : CLK_SUCCESS);
}

uint __brood_block_work_group_size(brood_handle block_kernel) {
    (void)block_kernel;
    return BROOD_MAX_GROUP_SIZE;
}

uint __brood_block_size_multiple(brood_handle block_kernel) {
    return brood_block_lanes(block_kernel);
}

uint __brood_block_sub_group_size(const brood_range *range, brood_handle block_kernel) {
    (void)range, (void)block_kernel;
    return BROOD_SUB_GROUP_SIZE;
}

uint __brood_block_sub_group_count(const brood_range *range, brood_handle block_kernel) {
    uint items = brood_child_group_size(
        context(), block_kernel, range->global_size[0], range->global_size[1], range->global_size[2],
        range->local_size[0], range->local_size[1], range->local_size[2], range->dimensions);
    return (items + BROOD_SUB_GROUP_SIZE - 1) / BROOD_SUB_GROUP_SIZE;
}

BUILTIN queue_t get_default_queue(void) {
    return __builtin_astype(context()->default_queue, queue_t);
}

BUILTIN int enqueue_marker(queue_t queue, uint wait_count, const clk_event_t *wait_list,
                           clk_event_t *event) {
    int is_ignored = __brood_is_result_ignored();
    int result = brood_enqueue_marker(context(), __builtin_astype(queue, brood_handle), wait_count,
                                      (const brood_handle *)wait_list, (brood_handle *)event, is_ignored);
    return __brood_result(is_ignored, result);
}

static inline brood_handle handle_of(clk_event_t event) {
    return __builtin_astype(event, brood_handle);
}

BUILTIN clk_event_t create_user_event(void) {
    return __builtin_astype(brood_create_user_event(context()), clk_event_t);
}

BUILTIN void set_user_event_status(clk_event_t event, int status) {
    brood_set_user_event_status(context(), handle_of(event), status);
}

BUILTIN bool is_valid_event(clk_event_t event) {
    return brood_is_valid_event(context(), handle_of(event));
}

BUILTIN void retain_event(clk_event_t event) { brood_retain_event(context(), handle_of(event)); }

BUILTIN void release_event(clk_event_t event) { brood_release_event(context(), handle_of(event)); }

BUILTIN void capture_event_profiling_info(clk_event_t event, clk_profiling_info name,
                                          global void *value) {
    if (name == CLK_PROFILING_COMMAND_EXEC_TIME)
        brood_capture_event_times(context(), handle_of(event), value);
}
