// The functions of floats whose libclc versions flush subnormal numbers. As doubles, those are normal.
#include "overload.h"

OVERLOAD float ldexp(float x, int n)
{
    const int beyond_any_float = 300;
    return x * as_double((long)(clamp(n, -beyond_any_float, beyond_any_float) + 1023) << 52);
}

// A file that defines one overload of a built-in sees only those that it declares.
OVERLOAD double remainder(double x, double y);
OVERLOAD double remquo(double x, double y, private int *quotient);

OVERLOAD float remainder(float x, float y) { return remainder((double)x, (double)y); }

#define REMQUO(space)                                             \
    OVERLOAD float remquo(float x, float y, space int *quotient)  \
    {                                                             \
        int copy;                                                 \
        float rest = remquo((double)x, (double)y, &copy);         \
        *quotient = copy;                                         \
        return rest;                                              \
    }

REMQUO(private)
REMQUO(global)
REMQUO(local)

ELEMENTWISE_2(float, ldexp, int)
ELEMENTWISE_2(float, remainder, float)

#define REMQUO_ELEMENT(i, quotients) remquo(x[i], y[i], &quotients[i])

#define VECTOR_REMQUO(space, N)                                                  \
    OVERLOAD float##N remquo(float##N x, float##N y, space int##N *quotient)     \
    {                                                                            \
        int quotients[N];                                                        \
        float##N rest = (float##N)(ELEMENTS_##N(REMQUO_ELEMENT, quotients));     \
        *quotient = (int##N)(ELEMENTS_##N(ELEMENT, quotients));                  \
        return rest;                                                             \
    }

#define VECTORS(N, T)                                                 \
    OVERLOAD T##N ldexp(T##N x, int n) { return ldexp(x, (int##N)n); } \
    VECTOR_REMQUO(private, N) VECTOR_REMQUO(global, N) VECTOR_REMQUO(local, N)

EACH_VECTOR_WIDTH(VECTORS, float)
