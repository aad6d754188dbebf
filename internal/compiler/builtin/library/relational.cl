// any and all. libclc's reduce a vector as a whole, which work-group compilers cannot take apart.
#include "overload.h"

#define OR_ELEMENT(i, bits) bits |= x[i]
#define FUNCTIONS(N, T)                          \
    OVERLOAD int any(T##N x)                     \
    {                                            \
        T bits = 0;                              \
        ELEMENTS_##N(OR_ELEMENT, bits);          \
        return bits < 0;                         \
    }                                            \
    OVERLOAD int all(T##N x) { return !any(~x); }

EACH_VECTOR_WIDTH(FUNCTIONS, char)
EACH_VECTOR_WIDTH(FUNCTIONS, short)
EACH_VECTOR_WIDTH(FUNCTIONS, int)
EACH_VECTOR_WIDTH(FUNCTIONS, long)
