// Sizes on which the compiler, the built-in library and the runtime agree. This header is both C and OpenCL C.
#pragma once

// The local memory of a work-group's collectives.
#define BROOD_SCRATCH_BYTES 128

// On the CPU: the most work-items in a group.
#define BROOD_MAX_GROUP_SIZE 4096

// On the CPU: of a block, and of a kernel that requires no other.
#define BROOD_SUB_GROUP_SIZE 16

// On the CPU a pipe begins with its read end and its write end. Each begins with its committed position.
#define BROOD_PIPE_END_BYTES 256

// On the CPU a child is small if it has at most this many items, and its record at most this many bytes.
#define BROOD_MAX_SMALL_ITEMS 256
#define BROOD_MAX_RECORD_BYTES 256
// The most lanes that any layout has.
#define BROOD_MAX_GANG 64
// How many bundles a kernel can be filling at once.
#define BROOD_MAX_SITES 16

// The offsets of the fields of the CPU's struct brood_context that the compiler uses.
#define BROOD_CONTEXT_PROGRESSED 0
#define BROOD_CONTEXT_EXHAUSTED 8
