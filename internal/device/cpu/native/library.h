// What the runtime offers to the CPU's device library. This header is both C and OpenCL C.
#pragma once

#ifdef __OPENCL_C_VERSION__
#define BROOD_GLOBAL global
#define BROOD_CONSTANT constant
#define BROOD_ATOMIC
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#else
#include <stdint.h>
#define BROOD_GLOBAL
#define BROOD_CONSTANT const
#define BROOD_ATOMIC _Atomic
#endif

#include "../../../contract/abi/sizes.h"

#define BROOD_MAX_LOCAL_BYTES (256 * 1024)
#define BROOD_MAX_LANES 256

// A group that waits on more ends of pipes than this polls them.
#define BROOD_MAX_WAITS 16

// A pipe call that has failed. It cannot succeed before the other end has committed up to the threshold.
struct brood_wait {
    BROOD_GLOBAL struct brood_end *other;
    int64_t threshold;
    uint64_t packets;
};

// The free part of a bundle that a kernel is filling. Both are null while it has none.
struct brood_cursor {
    BROOD_GLOBAL char *next, *end;
};

// What __brood_context points to. It stays with a work-group that moves to another thread.
struct brood_context {
    // Set when packets have moved: a group that gives way after that is not stuck.
    uint32_t progressed;
    uint32_t wait_count; // in this turn; it may pass BROOD_MAX_WAITS
    BROOD_GLOBAL struct brood_end *exhausted; // a leased end of which a gang has taken all that was known
    struct brood_wait waits[BROOD_MAX_WAITS];
    BROOD_GLOBAL void *default_queue;
    struct brood_cursor cursors[BROOD_MAX_SITES];
    // The first gang to reach a work-group pipe call makes it, and replaces the operand in the
    // word with the result for the rest.
    uint64_t group_call_made, group_call_word;
    // One word for each item of a gang, by rank: how one call serves items with different operands.
    uint64_t exchange[BROOD_MAX_LANES];
};

typedef BROOD_GLOBAL struct brood_context *brood_context_pointer;

// ---- Child launches and events.

// Returns the address at which the caller must store the captures, or a negative error code.
// The range comes in pieces so that a kernel need not build it in memory. If the caller ignores the
// result, an error fails its launch.
int64_t brood_enqueue_kernel(brood_context_pointer context, BROOD_GLOBAL void *queue,
                             BROOD_GLOBAL void *block_kernel, int flags, uint32_t capture_bytes,
                             uint64_t global0, uint64_t global1, uint64_t global2, uint64_t local0,
                             uint64_t local1, uint64_t local2, uint64_t offset0, uint64_t offset1,
                             uint64_t offset2, uint32_t dimensions, uint32_t wait_count,
                             BROOD_GLOBAL void *const *wait_list, BROOD_GLOBAL void **event,
                             uint32_t local_count, const uint64_t *local_sizes, int is_ignored);
// The same for ndrange_1D(items) and no local buffers, in far fewer instructions.
int64_t brood_enqueue_row(brood_context_pointer context, BROOD_GLOBAL void *queue, BROOD_GLOBAL void *block_kernel, int flags,
                          uint32_t capture_bytes, uint64_t items, uint32_t wait_count, BROOD_GLOBAL void *const *wait_list,
                          BROOD_GLOBAL void **event, int is_ignored);
// Gives a site a new bundle, and returns room in it for some records. If it cannot, the site's cursor stays null
// and what is stored in that room is discarded.
BROOD_GLOBAL char *brood_open_bundle(brood_context_pointer context, uint32_t site, BROOD_GLOBAL void *block_kernel,
                                     int flags, uint32_t bytes);
int brood_enqueue_marker(brood_context_pointer context, BROOD_GLOBAL void *queue,
                         uint32_t wait_count, BROOD_GLOBAL void *const *wait_list,
                         BROOD_GLOBAL void **event, int is_ignored);
uint32_t brood_block_lanes(BROOD_GLOBAL void *block_kernel);
// Returns the items in each work-group that a child launch would have, or 0 for a bad range.
uint32_t brood_child_group_size(brood_context_pointer context, BROOD_GLOBAL void *block_kernel,
                                uint64_t global0, uint64_t global1, uint64_t global2, uint64_t local0,
                                uint64_t local1, uint64_t local2, uint32_t dimensions);

BROOD_GLOBAL void *brood_create_user_event(brood_context_pointer context);
void brood_set_user_event_status(brood_context_pointer context, BROOD_GLOBAL void *event,
                                 int status);
int brood_is_valid_event(brood_context_pointer context, BROOD_GLOBAL void *event);
void brood_retain_event(brood_context_pointer context, BROOD_GLOBAL void *event);
void brood_release_event(brood_context_pointer context, BROOD_GLOBAL void *event);
void brood_capture_event_times(brood_context_pointer context, BROOD_GLOBAL void *event,
                               BROOD_GLOBAL void *times);

// ---- Pipes.

// A pipe's slots follow its header. A reservation's packets are always adjacent in memory, even
// where it wraps round the ring.
#define BROOD_PIPE_HEADER_BYTES (2 * BROOD_PIPE_END_BYTES + 128)

// A reservation has its number of packets in the high half and its first slot in the low half.
#define BROOD_NO_RESERVATION (~(uint64_t)0)
#define BROOD_RESERVED_SLOT(reservation) ((uint32_t)(reservation))
#define BROOD_RESERVED_COUNT(reservation) ((uint32_t)((reservation) >> 32))

enum brood_pipe_end { BROOD_READ_END, BROOD_WRITE_END };

// Stands in for the reserved position of an end that a group has to itself.
#define BROOD_LEASED (-1)
#define BROOD_NO_SLOT (-1)

// The part of a pipe's end that compiled code sees. A position counts the packets that have passed, and its low
// bits are a slot. The holder of a lease finds its next packet at the committed position, which it moves with a plain store.
struct brood_end {
    BROOD_ATOMIC int64_t committed, reserved;
    BROOD_ATOMIC int64_t first_parked_slot;
    BROOD_ATOMIC int64_t known_limit; // an old copy of the limit, which spares the other end's cache line
    BROOD_GLOBAL struct brood_context *BROOD_ATOMIC holder; // null once another has asked for the end
    int64_t slot_mask;
    int64_t lead; // how far the end may reserve beyond what the other has committed
};

// Reserves as many of the packets as it can, which may be none. It may leave the group with a lease.
uint64_t brood_pipe_reserve_plain(brood_context_pointer context, BROOD_GLOBAL void *pipe_handle,
                                  enum brood_pipe_end end, uint32_t packet_bytes, uint32_t packets);
// Tells whether the exhausted end would block the next gang, and then notes that wait. The compiler calls it.
uint32_t brood_pipe_would_block(brood_context_pointer context);
// Reserves all of the packets or fails.
uint64_t brood_pipe_reserve(brood_context_pointer context, BROOD_GLOBAL void *pipe_handle, enum brood_pipe_end end,
                            uint32_t packet_bytes, uint32_t packets);
void brood_pipe_commit(brood_context_pointer context, BROOD_GLOBAL void *pipe_handle, enum brood_pipe_end end,
                       uint64_t reservation);
// Replaces each number of packets in the words with its reservation.
void brood_pipe_reserve_each(brood_context_pointer context, BROOD_GLOBAL void *pipe_handle, enum brood_pipe_end end,
                             uint32_t packet_bytes, BROOD_GLOBAL uint64_t *words, uint32_t count);
void brood_pipe_commit_each(brood_context_pointer context, BROOD_GLOBAL void *pipe_handle, enum brood_pipe_end end,
                            BROOD_GLOBAL const uint64_t *reservations, uint32_t count);

// For a call that has a fixed rate below some global id, these return one reservation for all its callers.
// If they return 0, the call reserves in the ordinary way.
uint64_t brood_pipe_take_for_items(brood_context_pointer context, uint64_t fixed_rate_ids, BROOD_GLOBAL void *pipe_handle,
                                   enum brood_pipe_end end, uint32_t packet_bytes, uint32_t packets_each,
                                   uint32_t items);
uint64_t brood_pipe_take_for_group(brood_context_pointer context, uint64_t fixed_rate_ids, BROOD_GLOBAL void *pipe_handle,
                                   enum brood_pipe_end end, uint32_t packet_bytes, uint32_t packets);
// Makes the commits that a batched reservation has put off. The compiler calls it before an item signals to others.
void brood_pipe_publish(brood_context_pointer context);
// Cuts a reservation into equal ones.
void brood_pipe_divide(BROOD_GLOBAL void *pipe_handle, uint64_t reservation, BROOD_GLOBAL uint64_t *words,
                       uint32_t count);

uint32_t brood_pipe_packets(BROOD_GLOBAL void *pipe_handle);
uint32_t brood_pipe_capacity(BROOD_GLOBAL void *pipe_handle);

// ---- printf.

int brood_printf(brood_context_pointer context, BROOD_CONSTANT char *format, uint32_t count,
                 BROOD_CONSTANT uint32_t *sizes, const void *arguments);
