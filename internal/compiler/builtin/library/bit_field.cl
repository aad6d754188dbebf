// The functions of cl_khr_extended_bit_ops.
#include "overload.h"

#define LOW_BITS(U, count) (U)(count ? (U)-1 >> (8 * sizeof(U) - count) : 0)

#define FUNCTIONS(N, T, S, U)                                                                \
    OVERLOAD T##N bitfield_insert(T##N base, T##N insert, uint offset, uint count)           \
    {                                                                                        \
        U##N mask = (U)(LOW_BITS(U, count) << offset), field = as_##U##N(insert) << offset;  \
        return as_##T##N((U##N)((as_##U##N(base) & ~mask) | (field & mask)));                \
    }                                                                                        \
    OVERLOAD U##N bitfield_extract_unsigned(T##N base, uint offset, uint count)              \
    {                                                                                        \
        return as_##U##N(base) >> offset & LOW_BITS(U, count);                               \
    }                                                                                        \
    OVERLOAD S##N bitfield_extract_signed(T##N base, uint offset, uint count)                \
    {                                                                                        \
        U sign = LOW_BITS(U, count) ^ LOW_BITS(U, count) >> 1;                               \
        return as_##S##N((U##N)((bitfield_extract_unsigned(base, offset, count) ^ sign) - sign)); \
    }                                                                                        \
    OVERLOAD T##N bit_reverse(T##N x) { return __builtin_elementwise_bitreverse(x); }

#define BOTH_SIGNS(S) EACH_WIDTH(FUNCTIONS, S, S, u##S) EACH_WIDTH(FUNCTIONS, u##S, S, u##S)

BOTH_SIGNS(char)
BOTH_SIGNS(short)
BOTH_SIGNS(int)
BOTH_SIGNS(long)
