// The edge cases that libclc's functions get wrong.
#include "overload.h"

double libclc_erf(double x) REPLACED(_Z3erfd);
double libclc_ldexp(double x, int n) REPLACED(_Z5ldexpdi);

OVERLOAD double erf(double x) { return copysign(libclc_erf(x), x); }

OVERLOAD double ldexp(double x, int n)
{
    const int beyond_any_double = 2200;
    double result = libclc_ldexp(x, clamp(n, -beyond_any_double, beyond_any_double));
    return x != x ? x : result;
}

ELEMENTWISE(double, erf)
ELEMENTWISE_2(double, ldexp, int)

#define SAME_EXPONENT(N, T) OVERLOAD T##N ldexp(T##N x, int n) { return ldexp(x, (int##N)n); }
EACH_VECTOR_WIDTH(SAME_EXPONENT, double)
