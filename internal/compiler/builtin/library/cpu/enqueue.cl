// Child launches and device events.
#include "runtime.h"
#include "subgroup.h"

#define BUILTIN __attribute__((overloadable))

int __brood_enqueue_kernel(brood_handle queue, int flags, const brood_range *range,
                           uint wait_count, const brood_handle *wait_list, brood_handle *event,
                           brood_handle block_kernel, const void *captures, uint capture_bytes,
                           uint local_count, const size_t *local_sizes) {
    int is_ignored = __brood_is_result_ignored();
    long destination = brood_enqueue_kernel(
        context(), queue, block_kernel, flags, capture_bytes,
        range->global_size[0], range->global_size[1], range->global_size[2],
        range->local_size[0], range->local_size[1], range->local_size[2],
        range->offset[0], range->offset[1], range->offset[2], range->dimensions,
        wait_count, wait_list, event, local_count, local_sizes, is_ignored);
    // Copied here, where their size is a constant, the captures go from registers to the record.
    // The type tells the compiler how the record aligns them.
    if (destination >= 0)
        __builtin_memcpy((global ulong *)destination, captures, capture_bytes);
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
