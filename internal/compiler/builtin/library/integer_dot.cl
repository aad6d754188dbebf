// The functions of cl_khr_integer_dot_product. The four bytes stay in a word, which takes one lane of a vector.
#include "overload.h"

static int byte_u(uint word, int i) { return word >> 8 * i & 0xff; }
static int byte_s(uint word, int i) { return as_int(word << (24 - 8 * i)) >> 24; }

#define PRODUCT(i, x, y) byte_##x(a, i) * byte_##y(b, i)

#define FUNCTIONS(x, y, A, B, T)                                                                                        \
    OVERLOAD T dot_4x8packed_##x##y##_##T(uint a, uint b)                                                               \
    {                                                                                                                   \
        return PRODUCT(0, x, y) + PRODUCT(1, x, y) + PRODUCT(2, x, y) + PRODUCT(3, x, y);                               \
    }                                                                                                                   \
    OVERLOAD T dot_acc_sat_4x8packed_##x##y##_##T(uint a, uint b, T sum) { return add_sat(dot_4x8packed_##x##y##_##T(a, b), sum); } \
    OVERLOAD T dot(A a, B b) { return dot_4x8packed_##x##y##_##T(as_uint(a), as_uint(b)); }                             \
    OVERLOAD T dot_acc_sat(A a, B b, T sum) { return add_sat(dot(a, b), sum); }

FUNCTIONS(u, u, uchar4, uchar4, uint)
FUNCTIONS(u, s, uchar4, char4, int)
FUNCTIONS(s, u, char4, uchar4, int)
FUNCTIONS(s, s, char4, char4, int)
