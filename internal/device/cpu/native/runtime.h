// What the runtime offers to Go.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "../../../contract/abi/kernel.h"
#include "library.h"

// The records of all pending child launches and device events of a device fit in this much.
#define BROOD_ARENA_BYTES (256u << 20)
#define BROOD_MAX_LAUNCH_BYTES (16u << 20)
#define BROOD_PRINTF_BYTES (16u << 20)

// A worker slot is the right to run kernels, held by one thread at a time. A pool has one for each worker.
struct brood_pool;
struct brood_worker_slot;

struct brood_range {
    uint64_t dimensions, offset[3], global[3], local[3];
};

// A launch by the host.
struct brood_request {
    uint64_t ticket; // comes back in the outcome
    uint64_t kernel, default_queue;
    uint64_t host_queue, number; // its place among the host's commands
    struct brood_range range;
    uint64_t argument_bytes, local_count;
    bool brief; // expected to end before another worker could usefully join
    bool leaves_core; // to the compiler, for as long as it runs
};

enum brood_failure {
    BROOD_NO_FAILURE,
    BROOD_DIVERGED,
    BROOD_NO_MEMORY,
    BROOD_EVENT_FAILED,
    BROOD_EVENT_NEVER_SET,
    BROOD_FAULTED,
    BROOD_CHILD_REFUSED,
    BROOD_CANCELLED,
};

enum brood_fault_kind {
    BROOD_BAD_READ,
    BROOD_BAD_WRITE,
    BROOD_BAD_ADDRESS,
    BROOD_STACK_OVERFLOW,
    BROOD_TRAP,
};

struct brood_fault {
    enum brood_fault_kind kind;
    uint64_t address, instruction, caller;
    uint64_t frame, frame_end; // of the group
};

// A failed enqueue whose result the kernel ignores.
struct brood_refusal {
    int code;
    uint64_t kernel; // zero for a marker
    struct brood_range range;
    uint64_t local_bytes;
    uint64_t call; // an address in the calling instruction
};

enum brood_advice {
    BROOD_NO_DEFAULT_QUEUE = 1,
    BROOD_QUEUE_WAS_FULL = 2,
    BROOD_PRINTF_WAS_FULL = 4,
};

// How a host's launch ended, with all its descendants.
struct brood_outcome {
    uint64_t ticket, started, ended, children;
    uint32_t slots; // that shared the launch's own groups
    uint32_t advice;
    enum brood_failure failure;
    uint64_t failed_kernel; // zero for a marker
    uint64_t failed_group[3];
    uint64_t first_item[3], last_item[3]; // of that group, if the runtime may have joined it from several; else zero
    struct brood_fault fault; // with BROOD_FAULTED
    uint64_t frame_bytes;     // that could not be had, with BROOD_NO_MEMORY
    struct brood_refusal *refusal; // with BROOD_CHILD_REFUSED, for the caller to free; NULL for lack of memory
    void *printed; // records for the caller to free
    uint64_t printed_bytes;
};

// The header of a record of printf. The arguments' sizes follow, 32 bits each, then the arguments.
struct brood_printed {
    uint64_t format;
    uint32_t count, record_bytes;
};

enum brood_turn {
    BROOD_TURN_FINISHED, // a launch, whose outcome is filled in
    BROOD_TURN_BUSY,
    BROOD_TURN_IDLE,
    BROOD_TURN_DECLINED, // there is work that the helper does not wait for, so a worker needs the slot
    BROOD_TURN_CLOSED,
};

// The frames of one launch take at most max_frame_bytes together, unless its groups wait for others.
struct brood_pool *brood_pool_create(uint32_t slots, uint32_t max_spinners, uint64_t max_frame_bytes);
// Waits until no slot is in use and dismisses the workers.
void brood_pool_close(struct brood_pool *pool);
void brood_pool_free(struct brood_pool *pool);
// Returns false for lack of memory.
bool brood_pool_start(struct brood_pool *pool, const struct brood_request *request,
                      const char *arguments, const uint64_t *local_offsets);
// Runs a kernel with no loops and no use of its context on the calling thread, or returns false having done nothing.
bool brood_pool_run(struct brood_pool *pool, const struct brood_request *request, const char *arguments,
                    const uint64_t *local_offsets, struct brood_outcome *outcome);

// Runs a worker until a launch finishes or the pool closes.
enum brood_turn brood_work(struct brood_pool *pool, uint32_t worker, bool first_turn,
                           struct brood_outcome *outcome);

// The launches of one host queue whose numbers are from first to last.
struct brood_awaited {
    uint64_t host_queue, first, last;
};

// A helper is a thread of the host that takes the slot of a sleeping worker for some short turns. It runs
// only the launches that it waits for, with their descendants: any other might keep it for longer.
struct brood_worker_slot *brood_borrow_slot(struct brood_pool *pool, struct brood_awaited awaited);
enum brood_turn brood_help(struct brood_worker_slot *slot, struct brood_outcome *outcome);
void brood_return_slot(struct brood_worker_slot *slot);

// Returns a queue for the caller to free.
void *brood_queue_create(struct brood_pool *pool, bool profiling);

uint64_t brood_pipe_bytes(uint32_t packet_bytes, uint32_t capacity);
void brood_pipe_init(void *memory, uint32_t packet_bytes, uint32_t capacity);
// These two are for a pipe that no launch uses. The first reserves as many of the packets as it can.
uint64_t brood_pipe_reserve_idle(void *pipe, enum brood_pipe_end end, uint32_t packets);
void brood_pipe_commit_idle(void *pipe, enum brood_pipe_end end, uint64_t reservation);
// The host's end. It moves as many of the packets as it can at once, and returns how many.
uint32_t brood_pipe_transfer(struct brood_pool *pool, void *pipe, enum brood_pipe_end end, void *packets, uint64_t bytes);

// A group that waits for a pipe.
struct brood_stall {
    uint64_t ticket, kernel, pipe;
    enum brood_pipe_end end;
};

// Returns how many stalls there are, and fills in those that fit. There are none unless all groups are stalled.
// The epoch changes whenever a worker wakes.
uint64_t brood_pool_stalls(struct brood_pool *pool, struct brood_stall *stalls, uint64_t max_count, uint64_t *epoch);
// Makes a launch and its descendants stop at their next wait or work-group.
void brood_pool_cancel(struct brood_pool *pool, uint64_t ticket);

// See run_items in abi/kernel.h.
brood_group_function brood_run_item_by_item;

// Tells a launch how it stands with better code of its kernel. The successor is NULL unless that has been made.
void brood_pool_replace(struct brood_pool *pool, uint64_t ticket, bool is_being_made, const struct brood_kernel *successor);

// Aligned memory between guard pages. Its start is NULL for lack of memory.
struct brood_allocation {
    char *start, *base;
    void *slab;   // NULL for a mapping of its own
    void *budget; // that its guard counts against, if any
    uint64_t mapped_bytes;
};

// The first is for frames. The second is for buffers and pipes, fewer of which get their own guards.
struct brood_allocation brood_allocate(uint64_t bytes);
struct brood_allocation brood_allocate_buffer(uint64_t bytes);
void brood_deallocate(struct brood_allocation allocation);

// Returns NULL for lack of memory, which may be removed like any entry.
struct brood_debug_entry *brood_debugger_add(const void *object, size_t bytes);
void brood_debugger_remove(struct brood_debug_entry *entry);

void brood_choose_local_size(const struct brood_pool *pool, const struct brood_kernel *kernel,
                             bool uniform, struct brood_range *range);

// Returns the address of a function that compiled code may call, or zero.
uint64_t brood_symbol(const char *name, size_t length);
