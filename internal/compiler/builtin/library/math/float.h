// The constants and polynomials of single precision.
#pragma once

#include "polynomial.h"

#define real float
#define word uint
#define as_real as_float
#define as_word as_uint
#define FRACTION_BITS 23
#define BIAS 127
#define SMALLEST_NORMAL FLT_MIN
#define LARGEST FLT_MAX

#include "real.h"

// Each high part is short enough for its product with an exponent to be exact.
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define LOG10_2_HIGH 0x1.344p-2f
#define LOG10_2_LOW 0x1.3509f8p-18f

// The sum is pi/2. All but the last have exact products with the quarter turns in a moderate angle.
#define MODERATE_ANGLE 0x1p12f
#define HALF_PI_1 0x1.92p+0f
#define HALF_PI_2 0x1.fb6p-12f
#define HALF_PI_3 -0x1.778p-25f
#define HALF_PI_4 0x1.68c234p-39f

// e^r = 1 + r + r^2 p(r), for |r| <= ln(2)/2. Less one, it is within 2^-26.
static inline float exp_series(float r)
{
    return DEGREE_4(r, 0x1.fffffep-2f, 0x1.5554b0p-3f, 0x1.555674p-5f, 0x1.12279cp-7f, 0x1.6bec12p-10f);
}

// sinh(r) = r + r z p(z), for z = r^2 and |r| <= ln(2)/2, within 2^-26.
static inline float sinh_series(float z) { return DEGREE_1(z, 0x1.5554b0p-3f, 0x1.1227bcp-7f); }

// cosh(r) = 1 + z p(z), likewise, within 2^-34.
static inline float cosh_series(float z) { return DEGREE_2(z, 0x1.000000p-1f, 0x1.555480p-5f, 0x1.6d966ap-10f); }

// Returns ln(1 + f) - f = f^2 p(f), for 1 + f between sqrt(1/2) and sqrt(2). The logarithm is within 2^-27.
static inline float log_tail(float f)
{
    // Two short chains of operations finish sooner than one long one.
    float square = f * f, high = DEGREE_4(f, -0x1.542766p-3f, 0x1.227184p-3f, -0x1.0f3784p-3f, 0x1.084910p-3f,
                                          -0x1.383134p-4f);
    return square * (DEGREE_3(f, -0x1.fffff8p-2f, 0x1.555550p-2f, -0x1.000426p-2f,
                              0x1.99a3f4p-3f) + square * square * high);
}

// 2 atanh(s) = 2 s + s z p(z), for z = s^2 and |s| <= 0.1716, within 2^-30. Returns what follows 2 s,
// as a sum, given also that s = high + low and that high has ATANH_DIGITS. Floats need no second term.
#define ATANH_DIGITS 12
static inline float2 atanh_tail(float s, float high, float low)
{
    float z = s * s;
    return (float2)((high + low) * z * DEGREE_2(z, 0x1.55557ap-1f, 0x1.995ecep-2f, 0x1.31e124p-2f), -0.0f);
}

// sin(r) = r + r z p(z), for z = r^2 and |r| <= pi/2, within 2^-27. The third coefficient is then raised
// slightly, so that cos(0) is 1 without fused multiply-add too.
static inline float wide_sine_series(float z)
{
    return DEGREE_3(z, -0x1.55554cp-3f, 0x1.110ed0p-7f, -0x1.9f6f50p-13f, 0x1.5db61ap-19f);
}

// The same for |r| <= pi/4, within 2^-28.
static inline float sine_series(float z) { return DEGREE_2(z, -0x1.555546p-3f, 0x1.110734p-7f, -0x1.994136p-13f); }

// cos(r) = 1 + z p(z), likewise, within 2^-24.
static inline float cosine_series(float z) { return DEGREE_2(z, -0x1.ffffb2p-2f, 0x1.553e6cp-5f, -0x1.644a4ep-10f); }

// atan(t) = t + t z p(z), for z = t^2 and |t| <= 1, within 2^-25.
static inline float atan_series(float z)
{
    return DEGREE_7(z, -0x1.5554dcp-2f, 0x1.9978f4p-3f, -0x1.230ae2p-3f, 0x1.b4e154p-4f, -0x1.355708p-4f,
                    0x1.61fe8ap-5f, -0x1.0c2cdep-6f, 0x1.7ed3acp-9f);
}

// asin(t) = t + t z p(z), for z = t^2 and |t| <= 1/2, within 2^-27.
static inline float asin_series(float z)
{
    return DEGREE_4(z, 0x1.5555c8p-3f, 0x1.3301e4p-4f, 0x1.747e42p-5f, 0x1.8c2880p-6f, 0x1.596cf0p-5f);
}
