// Each TEST runs as 2 groups of 12 items, with a default queue. It passes if it and its children
// make at least one CHECK and none fails.
#pragma once

typedef struct {
    int checks, failed_line;
    int scratch[254]; // zero at the start
} Results;

#define GROUP 12
#define TEST(name) kernel void name(global Results *results)
#define CHECK(...) ((void)atomic_inc(&results->checks), (__VA_ARGS__) ? (void)0 : (void)atomic_cmpxchg(&results->failed_line, 0, __LINE__))

// Hides a value from the optimiser.
#define OPAQUE(value) ((value) + results->scratch[253])
#define ENQUEUE(items, ...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(items), __VA_ARGS__)
