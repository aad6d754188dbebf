// mad_sat for long. libclc's saturates when a product is zero and one factor negative.
#include "overload.h"

OVERLOAD long mad_sat(long x, long y, long z)
{
    ulong low = (ulong)x * y + z;
    long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
    return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;
}

#define APPLY_TO_TRIPLE(i, name) name(x[i], y[i], z[i])
#define VECTOR(N, T) \
    OVERLOAD T##N mad_sat(T##N x, T##N y, T##N z) { return (T##N)(ELEMENTS_##N(APPLY_TO_TRIPLE, mad_sat)); }

EACH_VECTOR_WIDTH(VECTOR, long)
