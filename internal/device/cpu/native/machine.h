// The few things that the runtime asks of the processor and the operating system.
#pragma once

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

// Two cache lines, since processors fetch them in pairs.
#define OWN_CACHE_LINE _Alignas(128)

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

#define load_relaxed(object) atomic_load_explicit(object, memory_order_relaxed)
#define load_acquire(object) atomic_load_explicit(object, memory_order_acquire)
#define store_relaxed(object, value) atomic_store_explicit(object, value, memory_order_relaxed)
#define store_release(object, value) atomic_store_explicit(object, value, memory_order_release)

// Calls the function on the given stack, in the default floating-point mode.
void call_on_stack(void *argument, void (*function)(void *), void *stack_top);

// Where a signal handler makes such a call start again. It is no function: see stack_*.S.
extern const char call_again_on_stack[];

static inline void set_flushing_denormals(bool on);

// A clock that is cheaper to read than now_ns, and runs at about the processor's frequency.
static inline uint64_t ticks(void);

// A step of a loop that waits for another thread.
static inline void relax(void);

static inline uint64_t page_bytes(void);

#ifdef __aarch64__
#include "machine_arm64.h"
#else
#include "machine_amd64.h"
#endif

static inline uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline void pause_for(uint64_t nanoseconds) {
    for (uint64_t end = now_ns() + nanoseconds; now_ns() < end;)
        relax();
}

static inline uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

// The multiple is a power of two.
static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) & -multiple;
}

// A lock that is held for a few instructions, and never while a kernel runs.
typedef atomic_bool spinlock;

static inline void spin_lock(spinlock *lock) {
    enum { SPINS_BEFORE_YIELD = 256 };
    while (unlikely(atomic_exchange_explicit(lock, true, memory_order_acquire))) {
        for (unsigned spins = 0; load_relaxed(lock); spins++) {
            if (spins < SPINS_BEFORE_YIELD)
                relax();
            else
                sched_yield(); // the holder has lost its core
        }
    }
}

static inline void spin_unlock(spinlock *lock) { store_release(lock, false); }
