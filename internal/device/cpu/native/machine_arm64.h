// The part of machine.h that is arm64's own.
#pragma once

#include <unistd.h>

static inline void set_flushing_denormals(bool on) {
    const uint64_t flush_to_zero = 1 << 24;
    __asm__ volatile("msr fpcr, %0" : : "r"(on ? flush_to_zero : 0) : "memory");
}

// The counter has a frequency of its own, from some megahertz to a gigahertz.
static inline uint64_t ticks(void) {
    const uint32_t usual_hertz = 3000000000;
    uint64_t count, hertz;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    __asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
    return count * (usual_hertz / (uint32_t)hertz);
}

// The hint that is meant for this, yield, takes no time on a core with one thread.
static inline void relax(void) { __asm__ volatile("isb" ::: "memory"); }

// It is 4, 16 or 64 KiB.
static inline uint64_t page_bytes(void) { return getpagesize(); }
