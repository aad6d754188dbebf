// What checked code calls. A function that takes an item may have a twin for a gang, with arrays and a mask of lanes.
#pragma once

#include "check_api.h"
#include "runtime.h"

struct checked_group;

void free_checked_group(struct checked_group *group);

brood_group_function brood_check_run_group;
const struct brood_object *brood_check_find(struct checked_group *group, uint64_t address, uint64_t is_captured);
void brood_check_report(struct checked_group *group, uint64_t site, uint64_t first, uint64_t second, uint64_t third,
                        uint64_t id0, uint64_t id1, uint64_t id2);
uint64_t brood_check_has_bits(struct checked_group *group, uint64_t count, const char *bytes);

// The object is its start and size, or zeros.
#define ACCESS_PARAMETERS struct checked_group *group, uint64_t site, uint64_t object, uint64_t object_bytes
void brood_check_read(ACCESS_PARAMETERS, uint32_t item, uint64_t address);
void brood_check_read_gang(ACCESS_PARAMETERS, const uint32_t *items, const uint64_t *addresses, uint64_t mask);
void brood_check_write(ACCESS_PARAMETERS, uint32_t item, uint64_t address, uint64_t value);
void brood_check_write_gang(ACCESS_PARAMETERS, const uint32_t *items, const uint64_t *addresses, const uint64_t *values, uint64_t mask);
void brood_check_atomic(ACCESS_PARAMETERS, uint32_t item, uint64_t address);
void brood_check_atomic_gang(ACCESS_PARAMETERS, const uint32_t *items, const uint64_t *addresses, uint64_t mask);

#define DECLARE_ORDERING(name)                                                          \
    void brood_check_##name(struct checked_group *group, uint64_t site, uint32_t item); \
    void brood_check_##name##_gang(struct checked_group *group, uint64_t site, const uint32_t *items, uint64_t mask);
DECLARE_ORDERING(fence)
DECLARE_ORDERING(hand_over)
DECLARE_ORDERING(arrive)
DECLARE_ORDERING(leave)

// After is_ignored come the arguments of the built-in, as builtin/library/intrinsics.h has them.
int brood_check_enqueue_kernel(struct checked_group *group, uint64_t site, struct brood_context *context, uint32_t item, int is_ignored,
                               void *queue, int flags, const struct brood_range *range, uint32_t wait_count, void *const *wait_list,
                               void **event, struct brood_kernel *kernel, const void *captures, uint32_t capture_bytes,
                               uint32_t local_count, const uint64_t *local_sizes);
int brood_check_enqueue_marker(struct checked_group *group, uint64_t site, struct brood_context *context, uint32_t item, int is_ignored,
                               void *queue, uint32_t wait_count, void *const *wait_list, void **event);
void brood_check_create_user_event(struct checked_group *group, uint64_t site, uint32_t item, void *event);
void brood_check_retain_event(struct checked_group *group, void *event);
void brood_check_release_event(struct checked_group *group, void *event);

void brood_check_reserved(struct checked_group *group, uint64_t site, uint32_t item, uint64_t pipe, uint64_t reservation);
// Returns the reservation if it is open, and else none.
uint64_t brood_check_reservation(struct checked_group *group, uint64_t site, uint32_t item, uint64_t pipe, uint64_t reservation);
void brood_check_committed(struct checked_group *group, uint64_t site, uint32_t item, uint64_t pipe, uint64_t reservation);
