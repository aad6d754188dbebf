// The edge cases that libclc's functions of doubles get wrong.
#include "overload.h"

// These odd functions turn -0 into +0.
#define KEEPING_ZERO(name, symbol)                      \
    double libclc_##name(double x) REPLACED(symbol);    \
    OVERLOAD double name(double x)                      \
    {                                                   \
        double result = libclc_##name(x);               \
        return x == 0 ? x : result;                     \
    }                                                   \
    ELEMENTWISE(double, name)

KEEPING_ZERO(sin, _Z3sind)
KEEPING_ZERO(tan, _Z3tand)
KEEPING_ZERO(asin, _Z4asind)
KEEPING_ZERO(atan, _Z4atand)
KEEPING_ZERO(erf, _Z3erfd)
KEEPING_ZERO(expm1, _Z5expm1d)

double libclc_ldexp(double x, int n) REPLACED(_Z5ldexpdi);
double libclc_pow(double x, double y) REPLACED(_Z3powdd);
double libclc_powr(double x, double y) REPLACED(_Z4powrdd);
double libclc_pown(double x, int n) REPLACED(_Z4powndi);

OVERLOAD double ldexp(double x, int n)
{
    const int beyond_any_double = 2200;
    double result = libclc_ldexp(x, clamp(n, -beyond_any_double, beyond_any_double));
    return x != x ? x : result;
}

// A power that is far out of range overflows an integer in libclc. Such a power is also one of 0 or
// infinity, which this returns in place of the base. |log2(x)| is at least min(|x - 1|, 1).
static double safe_base(double x, double y)
{
    double magnitude = fabs(x);
    bool out_of_range = min(fabs(magnitude - 1), 1.0) * fabs(y) > 1100;
    bool has_no_power = x < 0 && y != rint(y);
    return out_of_range && !has_no_power ? copysign(magnitude > 1 ? (double)INFINITY : 0, x) : x;
}

OVERLOAD double pow(double x, double y) { return libclc_pow(safe_base(x, y), y); }
OVERLOAD double pown(double x, int n) { return libclc_pown(safe_base(x, n), n); }
OVERLOAD double powr(double x, double y) { return libclc_powr(x < 0 ? x : safe_base(x, y), y); }

ELEMENTWISE_2(double, pow, double)
ELEMENTWISE_2(double, powr, double)
ELEMENTWISE_2(double, pown, int)
ELEMENTWISE_2(double, ldexp, int)

#define SAME_EXPONENT(N, T) OVERLOAD T##N ldexp(T##N x, int n) { return ldexp(x, (int##N)n); }
EACH_VECTOR_WIDTH(SAME_EXPONENT, double)
