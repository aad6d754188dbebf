// The edge cases that libclc's functions get wrong.
#include "overload.h"

// These odd functions turn -0 into +0.
#define KEEPING_SIGN(name, symbol)                                           \
    double libclc_##name(double x) REPLACED(symbol);                         \
    OVERLOAD double name(double x) { return copysign(libclc_##name(x), x); } \
    ELEMENTWISE(double, name)

KEEPING_SIGN(asinpi, _Z6asinpid)
KEEPING_SIGN(atanpi, _Z6atanpid)
KEEPING_SIGN(erf, _Z3erfd)

double libclc_ldexp(double x, int n) REPLACED(_Z5ldexpdi);

OVERLOAD double ldexp(double x, int n)
{
    const int beyond_any_double = 2200;
    double result = libclc_ldexp(x, clamp(n, -beyond_any_double, beyond_any_double));
    return x != x ? x : result;
}

ELEMENTWISE_2(double, ldexp, int)

#define SAME_EXPONENT(N, T) OVERLOAD T##N ldexp(T##N x, int n) { return ldexp(x, (int##N)n); }
EACH_VECTOR_WIDTH(SAME_EXPONENT, double)
