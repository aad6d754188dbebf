// The part of machine.h that is x86-64's own.
#pragma once

static inline void set_flushing_denormals(bool on) {
    enum { DEFAULT_MODE = 0x1f80, FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    __builtin_ia32_ldmxcsr(on ? DEFAULT_MODE | FLUSH_RESULTS | FLUSH_OPERANDS : DEFAULT_MODE);
}

static inline uint64_t ticks(void) { return __builtin_ia32_rdtsc(); }

static inline void relax(void) { __builtin_ia32_pause(); }

static inline uint64_t page_bytes(void) { return 4096; }
