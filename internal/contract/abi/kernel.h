// The calling convention between the CPU runtime and compiled work-group code.
// The compiler reads it through abi.go.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Frames, and the local buffers within them, are aligned to the largest OpenCL type.
#define BROOD_FRAME_ALIGNMENT 128

// One work-group of a launch. Unused dimensions have size 1, id 0 and offset 0.
struct brood_group {
    uint64_t group_id[3];
    uint64_t local_size[3]; // of this group, which may be a smaller one at the range's edge
    uint64_t enqueued_local_size[3];
    uint64_t num_groups[3];
    uint64_t global_size[3];
    uint64_t global_offset[3];
    uint64_t work_dim;
    uint64_t local_bytes; // local variables and local buffers, rounded up to the frame alignment
    uint64_t frame_bytes;
    uint64_t resume; // 0 when a group starts; after that it belongs to the compiled code
    uint64_t gives_way; // unless it is 0, the group must not return BROOD_GROUP_STOPPED
    void *context;   // the runtime's own; the device library reads it through __brood_context
    void *checker;   // for checked code: see check.h
};

// The compiler tells a word's dimension from its index.
_Static_assert(offsetof(struct brood_group, work_dim) == 6 * sizeof(uint64_t[3]), "the arrays must come first");

enum brood_group_status {
    BROOD_GROUP_DONE,
    // Some items wait for something outside them. Call again later, on any thread, with the same
    // frame and the same contents of the group.
    BROOD_GROUP_WAITING,
    // Items of the group wait at different barriers.
    BROOD_GROUP_DIVERGED,
    // As BROOD_GROUP_WAITING, and no item can go on before a pipe call that has just failed would succeed.
    BROOD_GROUP_BLOCKED,
    // The group has found a pipe that would block it, and has stopped though it might do a little more.
    BROOD_GROUP_STOPPED,
};

enum brood_kernel_flags {
    BROOD_KERNEL_WAITS = 1,              // may return BROOD_GROUP_WAITING
    BROOD_KERNEL_HAS_BARRIERS = 2,       // so its frame grows with the local size
    BROOD_KERNEL_CAPTURES_BY_POINTER = 4,
    // Nothing in it can tell how the range is cut: no barrier, local memory or query of its group.
    BROOD_KERNEL_IGNORES_GROUPS = 8,
    // Its lanes lie along dimension 1, not 0. It then ignores groups, and has no item_bytes.
    BROOD_KERNEL_LANES_ALONG_Y = 16,
    BROOD_KERNEL_FLUSHES_DENORMALS = 32, // it runs in the mode that takes them as zero
    // No argument can make an item take long.
    BROOD_KERNEL_HAS_NO_LOOPS = 64,
    // Long groups cost it nothing, since it only streams, or save it work.
    BROOD_KERNEL_WANTS_LONG_GROUPS = 128,
    BROOD_KERNEL_USES_CONTEXT = 256, // for children, pipes or printf
    BROOD_KERNEL_USES_PIPES = 512,
    // Its groups run one after another, and a pipe call that fails for an item fails for the later ones too.
    BROOD_KERNEL_ORDERS_PIPES = 1024,
    // It is slow code that stands in for a successor.
    BROOD_KERNEL_IS_QUICK = 2048,
};

typedef enum brood_group_status brood_group_function(const void *arguments, struct brood_group *group, void *frame);

// One dimension of a small child's range, which is a single work-group.
struct brood_extent {
    uint32_t size, offset;
};

// A bundle is an array of records, each of one small child. A record begins with the child's argument block, and
// ends with an extent for each dimension. With no dimensions, each child is the one item of ndrange_1D(1).
struct brood_bundling {
    uint64_t record_bytes; // 0 if the block's children are never bundled
    uint64_t dimensions;
    // A block has at most one of these. Each takes the first of local_size[0] adjacent records. The first runs their
    // children one after another, and keeps the address of the next record in resume. They are short, and enqueue nothing.
    brood_group_function *run_in_turn;
    // This runs each child in a lane of its own.
    brood_group_function *run_in_lanes;
    // That pays for min_children to lanes children, if none has more than max_items.
    uint64_t lanes, min_children, max_items;
};

// A compiled kernel or block. An object exports each as the symbol "kernel.NAME", and the device
// library passes a block's to the runtime when it enqueues it.
//
// A frame holds all the memory of one work-group: local variables, local buffers, then private
// memory. Its size is
//     local_bytes + fixed_bytes + item_bytes * round_up(size[0], lanes) * size[1] * size[2].
// In the argument block, a local buffer is given by its 64-bit offset in the frame.
//
// A block's argument block has its local buffers at 0, 8, 16 and so on. At capture_offset follow
// the captures or, with BROOD_KERNEL_CAPTURES_BY_POINTER, a pointer to them.
struct brood_kernel {
    brood_group_function *run;
    const char *name;
    uint64_t local_variable_bytes; // rounded up to the frame alignment
    uint64_t fixed_bytes;
    uint64_t item_bytes;
    uint64_t lanes;
    uint64_t flags;
    uint64_t argument_bytes;
    uint64_t argument_alignment;
    uint64_t capture_offset;
    uint64_t site_count; // how many of the context's cursors its code uses
    struct brood_bundling bundling;
    // Quick code whose items may take long, and cannot tell their groups, has its function here. Its run is then
    // brood_run_item_by_item, so that a successor can take over within a group. So has checked code, under brood_check_run_group.
    brood_group_function *run_items;
};
