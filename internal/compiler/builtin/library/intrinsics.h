// The target intrinsics: the few functions in which built-ins are written. Each target implements them.
#pragma once

#include "../../../contract/abi/sizes.h"

// ---- Implemented by the target's work-group compiler.

// The dimension is always 0, 1 or 2.
#define BROOD_QUERY __attribute__((const))
BROOD_QUERY size_t __brood_global_id(uint dimension);
BROOD_QUERY size_t __brood_local_id(uint dimension);
BROOD_QUERY size_t __brood_group_id(uint dimension);
BROOD_QUERY size_t __brood_local_size(uint dimension);
BROOD_QUERY size_t __brood_enqueued_local_size(uint dimension);
BROOD_QUERY size_t __brood_num_groups(uint dimension);
BROOD_QUERY size_t __brood_global_size(uint dimension);
BROOD_QUERY size_t __brood_global_offset(uint dimension);
BROOD_QUERY size_t __brood_work_dim(void);
// The runtime's state for the running work-group.
BROOD_QUERY global void *__brood_context(void);
// BROOD_SCRATCH_BYTES of local memory for work-group collectives, aligned for any scalar.
BROOD_QUERY local void *__brood_scratch(void);
// Each returns 1 or 0.
BROOD_QUERY int __brood_is_local(const void *pointer);
BROOD_QUERY int __brood_is_private(const void *pointer);

void __brood_barrier(void);

// A sub-group has consecutive linear ids. Its size is a constant of the kernel, of at least 8; the
// last one of a work-group may have fewer items.
BROOD_QUERY uint __brood_max_sub_group_size(void);
BROOD_QUERY uint __brood_sub_group_id(void);
BROOD_QUERY uint __brood_sub_group_local_id(void);
// Memory of the caller's sub-group: 16 bytes times the size above, aligned for any scalar.
BROOD_QUERY local void *__brood_sub_group_scratch(void);
// Waits for the items of the sub-group that are on their way here, and for no others.
void __brood_sub_group_barrier(void);
// Returns 1 if the sub-group is a gang, and else 0. Only the CPU has it. After a barrier, such a gang may call these,
// which work among its active lanes. The operations are those of combination.h.
//
//     uint __brood_lanes_ballot(bool predicate)
//     T __brood_lanes_shuffle.T(T x, uint lane)
//     T __brood_lanes_reduce.OPERATION.T(T x, T identity, uint cluster)
//     T __brood_lanes_scan_inclusive.OPERATION.T(T x, T identity), and scan_exclusive
BROOD_QUERY int __brood_is_in_lanes(void);

// Says whether a call for some packets of a pipe has failed for lack of something that others must supply, and returns
// that. A loop that waits then gives way. Only the CPU has these two.
bool __brood_came_too_early(bool failed, global void *pipe_handle, uint packets);
// Returns the first slot of a plain call's reservation.
ulong __brood_plain_slot(global void *pipe_handle, int end, ulong reservation);

// Each call that reserves or counts a pipe's packets asks this. It is a fixed-rate call for the items whose
// first global id is below the result: each makes it exactly once, for as many packets as the items of any
// group of the same size; the kernel has no other use of that pipe, or of that end of any; and it neither
// waits nor enqueues. Only the CPU's part of the library may use it.
ulong __brood_fixed_rate_ids(int end, global void *pipe_handle, uint packets);

// A gang is the work-items that execute an instruction together: the active lanes of a vector,
// or one item alone. These give their number and the caller's place among them.
uint __brood_gang_size(void);
uint __brood_gang_rank(void);
// Returns 1 if this version of the code fills bundles, and else 0. Only the CPU has it.
BROOD_QUERY int __brood_may_append(void);

// A function whose name starts with __brood_gang_once_ is called once for the whole gang, whose
// items must pass the same arguments and all get its result. It stays a call until the work-group
// compiler has run, may not use the intrinsics above, and counts as something that a loop can wait
// for. One whose name goes on with group_ gives the same result to all gangs of a work-group.
// One whose name goes on with child_ only hands out memory, so no loop waits for it.
// One whose name starts with __brood_rare_ is never inlined, and may use no intrinsic.
// Any other function without a body is called once for each work-item.

// ---- Implemented by lowering, once all calls are inlined.

// A built-in asks whether the kernel ignores its result, and gets 1 or 0. It must then return that result
// through __brood_result, with the answer.
int __brood_is_result_ignored(void);
int __brood_result(int is_ignored, int result);

// These read the field of an image's struct brood_image at a constant offset. A variant may know the format.
BROOD_QUERY int __brood_image_field(global void *image, uint offset);
BROOD_QUERY global void *__brood_image_pixels(global void *image, uint offset);

// A function whose name starts with __brood_by_format_ takes a format first, and its coordinates after its image. It is
// inlined where that format is a constant, and elsewhere called once for each work-item.

// ---- Implemented by the CPU's pass "children", which sees all launches of a block.

// Describes a launch, and returns its site, or -1 if its children are never bundled. It is plain if it has no event,
// wait list or local buffer.
int __brood_child_site(global void *block_kernel, int flags, int is_plain, uint dimensions,
                       size_t global0, size_t global1, size_t global2, size_t local0, size_t local1, size_t local2,
                       size_t offset0, size_t offset1, size_t offset2);
// The first two are those of struct brood_bundling. The last returns 1 if the block cannot tell how its range is cut.
uint __brood_record_bytes(global void *block_kernel);
uint __brood_record_dimensions(global void *block_kernel);
uint __brood_ignores_groups(global void *block_kernel);
// Returns the address, through which alone the captures of a child that is not bundled are then stored.
global ulong *__brood_captures_of(global void *block_kernel, global ulong *address);

// ---- Implemented by the target's part of the library. Lowering turns Clang's calls into these.

// Clang's ndrange_t.
typedef struct {
    uint dimensions;
    size_t offset[3], global_size[3], local_size[3];
} brood_range;

// Queues, events, pipes, images and block kernels are global pointers, and a reservation is a ulong.
// All ones is Clang's null event and null reservation; zero is its null queue.
typedef global void *brood_handle;

// The captures hold the block's captured values and nothing else.
int __brood_enqueue_kernel(brood_handle queue, int flags, const brood_range *range,
                           uint wait_count, const brood_handle *wait_list, brood_handle *event,
                           brood_handle block_kernel, const void *captures, uint capture_bytes,
                           uint local_count, const size_t *local_sizes);
uint __brood_block_work_group_size(brood_handle block_kernel);
uint __brood_block_size_multiple(brood_handle block_kernel);

// The format and the strings for %s are in constant memory. Each argument, after the default
// promotions, follows the one before without padding; sizes[i] is the size of argument i.
int __brood_printf(constant char *format, uint count, constant uint *sizes, const void *arguments);

// Clang's pipe calls (__read_pipe_2, __work_group_reserve_write_pipe and kin) keep their names and
// operands, with handles in place of the opaque types.
