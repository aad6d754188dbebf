// What the functions that stand around kernels share.
#pragma once

#include "stage.h"
#include "trace.h"

// A traced kernel's descriptor has its name here, which is how the rest is found.
struct traced_kernel {
    brood_group_function *run;
    uint32_t number;
    atomic_uint turns_drawn; // of a stage
    char name[];
};

static inline struct traced_kernel *traced_of(const struct brood_kernel *kernel) {
    return (struct traced_kernel *)(kernel->name - offsetof(struct traced_kernel, name));
}

static inline struct brood_trace_tag *tag_of(struct launch *launch) {
    return (struct brood_trace_tag *)(launch_arguments(launch) + launch->kernel->argument_bytes) - 1;
}

static inline bool begins_launch(const struct brood_group *group) {
    return (group->resume | group->group_id[0] | group->group_id[1] | group->group_id[2]) == 0;
}

static inline struct brood_trace_span span_of(struct activation *activation, uint64_t start) {
    struct launch *launch = activation->launch;
    return (struct brood_trace_span){
        .kernel = traced_of(launch->kernel)->number,
        .worker = activation->slot->index,
        .pool = (uintptr_t)activation->slot->pool,
        .items = launch->global[0] * launch->global[1] * launch->global[2],
        .tag = *tag_of(launch),
        .start = start,
    };
}

// ---- trace_clock.c

enum { COARSE_CLOCK_STOPPED = 1 };

// A recent reading of now_ns, unless the clock has stopped. It is never 0.
extern __attribute__((visibility("hidden"))) _Atomic uint64_t coarse_time;
// Starts the clock if need be.
uint64_t read_coarse_clock(void);

// ---- trace_stage.c

enum brood_group_status run_traced_stage(const void *arguments, struct brood_group *group, void *frame);
