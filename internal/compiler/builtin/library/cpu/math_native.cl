// The native_ and half_ functions. They are about as exact as a GPU's, keep infinities and NaN, and
// take subnormal numbers for zero.
#include "math/float.h"

#include "math/factor.h"

// 2^r = 1 + r p(r), for 0 <= r <= 1, within 2^-23.
static float quick_exp2(float x)
{
    // These limits have the exponents of zero and infinity.
    x = limited(x, -BIAS, BIAS + 1);
    float n = floor(x), r = x - n;
    float p = DEGREE_4(r, 0x1.62e4bap-1f, 0x1.ebdb56p-3f, 0x1.c91ce6p-5f, 0x1.27785ap-7f, 0x1.e974e8p-10f);
    return (1 + r * p) * from_exponent(as_uint(n + (SHIFTER + BIAS)));
}

// log2(1 + f) = f p(f), for 1 + f between sqrt(1/2) and sqrt(2), within 2^-22.
static float quick_log2(float x)
{
    factors parts = factor_normal(x);
    float f = parts.f;
    float p = DEGREE_7(f, 0x1.715474p+0f, -0x1.715528p-1f, 0x1.ec7724p-2f, -0x1.70e2a6p-2f, 0x1.25fd32p-2f,
                       -0x1.fdb36ap-3f, 0x1.df51dcp-3f, -0x1.2a9ec4p-3f);
    float result = x < INFINITY ? parts.exponent + f * p : x;
    result = x < FLT_MIN ? -INFINITY : result;
    return x < 0 ? NAN : result;
}

// Returns sin(x + phase * pi). Its error is absolute, and grows with x.
static float quick_sine(float x, float phase)
{
    const float pi_high = 2 * HALF_PI_1, pi_low = M_PI - pi_high;
    float shifted = x * M_1_PI_F + phase + SHIFTER, n = shifted - SHIFTER - phase;
    float r = x - n * pi_high - n * pi_low, z = r * r;
    return flipped(limited(r + r * z * wide_sine_series(z), -1, 1), as_uint(shifted) << SIGN_POSITION);
}

#define UNARY(name, result)                        \
    OVERLOAD float name(float x) { return result; } \
    ELEMENTWISE(float, name)

#define BOTH(name, result) UNARY(native_##name, result) UNARY(half_##name, result)

BOTH(exp2, quick_exp2(x))
BOTH(exp, quick_exp2(x * M_LOG2E_F))
BOTH(exp10, quick_exp2(x * (float)(M_LN10 * M_LOG2E)))
BOTH(log2, quick_log2(x))
BOTH(log, quick_log2(x) * M_LN2_F)
BOTH(log10, quick_log2(x) * (float)(M_LN2 * M_LOG10E))

UNARY(native_sin, quick_sine(x, -0.0f))
UNARY(native_cos, quick_sine(x, 0.5f))
UNARY(native_tan, native_sin(x) / native_cos(x))

// These need a small relative error near their zeros.
UNARY(half_sin, sin(x))
UNARY(half_cos, cos(x))
UNARY(half_tan, tan(x))

OVERLOAD float native_powr(float x, float y) { return quick_exp2(y * quick_log2(x)); }
OVERLOAD float half_powr(float x, float y) { return quick_exp2(y * log2(x)); }
ELEMENTWISE_2(float, native_powr, float)
ELEMENTWISE_2(float, half_powr, float)
