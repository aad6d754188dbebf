// The integer functions for which the GPU has an instruction that libclc does not use.
#include "../overload.h"

// In OpenCL C, long long has 128 bits.
OVERLOAD long mul_hi(long x, long y) { return (long long)x * y >> 64; }
OVERLOAD ulong mul_hi(ulong x, ulong y) { return (unsigned long long)x * y >> 64; }

ELEMENTWISE_2(long, mul_hi, long)
ELEMENTWISE_2(ulong, mul_hi, ulong)

#define DOT_PRODUCT(x, y, T)                                                      \
    T dp4a_##x##y(uint a, uint b, T sum) __asm__("llvm.nvvm.idp4a." #x "." #y);   \
    OVERLOAD T dot_4x8packed_##x##y##_##T(uint a, uint b) { return dp4a_##x##y(a, b, 0); }

DOT_PRODUCT(u, u, uint)
DOT_PRODUCT(u, s, int)
DOT_PRODUCT(s, u, int)
DOT_PRODUCT(s, s, int)
