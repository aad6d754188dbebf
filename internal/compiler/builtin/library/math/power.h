// The powers, as e^(y ln(x)). The product magnifies the logarithm's error, so that has extra digits.
#pragma once

#include "exponential.h"
#include "factor.h"

// A number is high + low, where high has half of the digits. Rounded, or if it is not finite, it is sum.
typedef struct {
    real sum, high, low;
} extended;

// ln(1 + f) = 2 atanh(s), where s = f / (2 + f).
static extended extended_logarithm(real x)
{
    factors parts = factor(x);
    real f = parts.f, f_high = leading(f, HALF_OF_DIGITS), inverse = 1 / (2 + f);
    real s = f * inverse, s_high = leading(s, ATANH_DIGITS);
    real s_low = (f - 2 * s_high - s_high * f_high - s_high * (f - f_high)) * inverse;
    VECTOR_OF(real, 2) tail = atanh_tail(s, s_high, s_low);

    real whole = parts.exponent * LN2_HIGH, small = 2 * s_low + (parts.exponent * LN2_LOW + tail.y);
    real sum = (whole + 2 * s_high) + (tail.x + small), high = leading(sum, HALF_OF_DIGITS);
    return (extended){with_edges_of_logarithm(x, sum), high, whole - high + 2 * s_high + tail.x + small};
}

static extended extend(real y)
{
    real high = leading(y, HALF_OF_DIGITS);
    return (extended){y, high, y - high};
}

// Its special cases are those of powr.
static real power(real x, extended y)
{
    extended l = extended_logarithm(x);
    return exp_of_sum(y.sum * l.sum, y.high * l.high, y.low * l.high + y.sum * l.low);
}

OVERLOAD real powr(real x, real y) { return power(x, extend(y)); }

// Returns pow(x, y), given powr(|x|, y).
static real with_edges_of_pow(real x, real y, real magnitude)
{
    real result = fabs(x) == 1 && y == y ? 1 : magnitude;
    rounding whole = to_nearest_integer(fabs(y));
    result = flipped(result, whole.rest == 0 ? whole.odd & as_word(x) : 0);
    result = x < 0 && x > -INFINITY && fabs(whole.rest) > 0 ? NAN : result;
    return x == 1 || y == 0 ? 1 : result;
}

// Programs square and cube through pow, of which nothing else remains when the exponent is a constant.
static real small_power(real x, real y) { return x * x * (y == 2 ? 1 : y == 3 ? x : x * x); }

OVERLOAD real pow(real x, real y)
{
    if (y == 2 || y == 3 || y == 4)
        return small_power(x, y);
    real magnitude = power(fabs(x), extend(y));
    if (RARELY(!(x > 0 && magnitude == magnitude)))
        return with_edges_of_pow(x, y, magnitude);
    return magnitude;
}

OVERLOAD real pown(real x, int n)
{
    if (n >= 2 && n <= 4)
        return small_power(x, n);
    // A float cannot hold every int, but it can hold each of these parts.
    int units = n % 256;
    extended y = extend(n);
    y.low = ((real)(n - units) - y.high) + units;
    real result = flipped(power(fabs(x), y), (word)n << SIGN_POSITION & as_word(x));
    return n == 0 ? 1 : result;
}

OVERLOAD real rootn(real x, int n)
{
    // The product with n is inexact only where n is so large that the low part does not matter.
    extended y = extend((real)1 / n);
    y.low = (1 - y.high * n) * y.sum;
    word odd = (word)n << SIGN_POSITION;
    real result = flipped(power(fabs(x), y), odd & as_word(x));
    return n == 0 || (x < 0 && !odd) ? NAN : result;
}

ELEMENTWISE_2(real, pow, real)
ELEMENTWISE_2(real, powr, real)
ELEMENTWISE_2(real, pown, int)
ELEMENTWISE_2(real, rootn, int)
