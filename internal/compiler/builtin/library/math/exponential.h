// The exponential and hyperbolic functions. Each splits its argument into n ln(2) + r, with |r| <= ln(2)/2.
#pragma once

// Beyond this, a power of two is zero or infinite by a wide margin.
#define EXPONENT_LIMIT (BIAS + FRACTION_BITS + 10)
#define EXP_LIMIT ((real)(EXPONENT_LIMIT * M_LN2))
// Beyond this, e^-x is nothing beside 1.
#define NEGLIGIBLE ((real)((FRACTION_BITS + 4) * M_LN2))

// Like SHIFTER, but leaves the sum of two biased exponents.
#define SCALE_SHIFTER (SHIFTER + 2 * BIAS)

// Returns x 2^n, for shifted = n + SCALE_SHIFTER. Two steps reach the subnormal numbers and infinity.
static real scaled(real x, real shifted)
{
    word first = as_word(shifted) >> 1;
    return x * from_exponent(first) * from_exponent(as_word(shifted) - first);
}

static real less_ln2s(real x, real n) { return x - n * LN2_HIGH - n * LN2_LOW; }
static real reduced_exp(real r) { return 1 + r * (1 + r * exp_series(r)); }
static real reduced_expm1(real r) { return r + r * r * exp_series(r); }

// Returns e^(high + low), where high is exact, and sum is near the sum unless that is out of range.
static real exp_of_sum(real sum, real high, real low)
{
    real shifted = limited(sum, -EXP_LIMIT, EXP_LIMIT) * (real)M_LOG2E + SCALE_SHIFTER, n = shifted - SCALE_SHIFTER;
    real r = (high - n * LN2_HIGH) + (low - n * LN2_LOW);
    return scaled(1 + reduced_expm1(fabs(sum) > EXP_LIMIT ? 0 : r), shifted);
}

// Returns e^x - 1, for results far from overflow and x > -NEGLIGIBLE.
static real moderate_expm1(real x)
{
    real shifted = x * (real)M_LOG2E + (SHIFTER + BIAS), power = from_exponent(as_word(shifted));
    return reduced_expm1(less_ln2s(x, shifted - (SHIFTER + BIAS))) * power + (power - 1);
}

OVERLOAD real exp(real x)
{
    x = limited(x, -EXP_LIMIT, EXP_LIMIT);
    real shifted = x * (real)M_LOG2E + SCALE_SHIFTER;
    return scaled(reduced_exp(less_ln2s(x, shifted - SCALE_SHIFTER)), shifted);
}

OVERLOAD real exp2(real x)
{
    x = limited(x, -EXPONENT_LIMIT, EXPONENT_LIMIT);
    real shifted = x + SCALE_SHIFTER, n = shifted - SCALE_SHIFTER;
    return scaled(reduced_exp((x - n) * (real)M_LN2), shifted);
}

OVERLOAD real exp10(real x)
{
    x = limited(x, -EXPONENT_LIMIT * LOG10_2_HIGH, EXPONENT_LIMIT * LOG10_2_HIGH);
    real shifted = x * (real)(M_LN10 * M_LOG2E) + SCALE_SHIFTER, n = shifted - SCALE_SHIFTER;
    return scaled(reduced_exp((x - n * LOG10_2_HIGH - n * LOG10_2_LOW) * (real)M_LN10), shifted);
}

// Computes half of the result first, because 2^n may overflow where the result does not.
OVERLOAD real expm1(real x)
{
    real bounded = limited(x, -NEGLIGIBLE, (real)((BIAS + 1.25) * M_LN2));
    real shifted = bounded * (real)M_LOG2E + (SHIFTER + BIAS - 1), power = from_exponent(as_word(shifted));
    real result = 2 * (reduced_expm1(less_ln2s(bounded, shifted - (SHIFTER + BIAS - 1))) * power + (power - 0.5f));
    return fabs(x) < 2 * SMALLEST_NORMAL ? x : result;
}

// Returns (e^x + sign e^-x) / 2, for x >= 0, from the sinh and cosh of r, so that nothing cancels near zero.
static real hyperbolic(real x, real sign)
{
    x = at_most(x, (real)((BIAS + 2.25) * M_LN2));
    real shifted = x * (real)M_LOG2E + SHIFTER, r = less_ln2s(x, shifted - SHIFTER), z = r * r;
    // These are a quarter of 2^n and of 2^-n, for the same reason as in expm1.
    real rising = from_exponent(as_word(shifted) + (BIAS - 2));
    real falling = from_exponent(BIAS - 2 - as_word(at_most(shifted, SHIFTER + FRACTION_BITS)));
    real even = rising + sign * falling, odd = rising - sign * falling;
    return 2 * (even + (odd * (r + r * z * sinh_series(z)) + even * (z * cosh_series(z))));
}

OVERLOAD real sinh(real x)
{
    real result = flipped(hyperbolic(fabs(x), -1), as_word(x));
    return fabs(x) < 2 * SMALLEST_NORMAL ? x : result;
}

OVERLOAD real cosh(real x) { return hyperbolic(fabs(x), 1); }

OVERLOAD real tanh(real x)
{
    real t = moderate_expm1(at_most(2 * fabs(x), NEGLIGIBLE));
    return flipped(t / (t + 2), as_word(x));
}

ELEMENTWISE(real, exp)
ELEMENTWISE(real, exp2)
ELEMENTWISE(real, exp10)
ELEMENTWISE(real, expm1)
ELEMENTWISE(real, sinh)
ELEMENTWISE(real, cosh)
ELEMENTWISE(real, tanh)
