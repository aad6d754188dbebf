// The integer functions that libclc has wrong or slow.
#include "overload.h"

// libclc's saturates when a product is zero and one factor negative.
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

// Factors of more than 24 bits may give any result. Cutting them would cost four shifts, and hide the stride of an index.
#define SHORT_PRODUCTS(T, U)                                                     \
    OVERLOAD T mul24(T x, T y) { return as_##T(as_##U(x) * as_##U(y)); }         \
    OVERLOAD T mad24(T x, T y, T z) { return as_##T(as_##U(x) * as_##U(y) + as_##U(z)); }
#define SHORT_VECTOR_PRODUCTS(N, T) SHORT_PRODUCTS(T##N, uint##N)

SHORT_PRODUCTS(int, uint)
SHORT_PRODUCTS(uint, uint)
EACH_VECTOR_WIDTH(SHORT_VECTOR_PRODUCTS, int)
EACH_VECTOR_WIDTH(SHORT_VECTOR_PRODUCTS, uint)
