// The constants and polynomials of double precision.
#pragma once

#include "polynomial.h"

#define real double
#define word ulong
#define as_real as_double
#define as_word as_ulong
#define FRACTION_BITS 52
#define BIAS 1023
#define SMALLEST_NORMAL DBL_MIN
#define LARGEST DBL_MAX

#include "real.h"

// Each high part is short enough for its product with an exponent to be exact.
#define LN2_HIGH 0x1.62e42fefa4p-1
#define LN2_LOW -0x1.8432a1b0e2634p-43
#define LOG10_2_HIGH 0x1.34413509f8p-2
#define LOG10_2_LOW -0x1.80433b83b532ap-44

// The sum is pi/2. All but the last have exact products with the quarter turns in a moderate angle.
#define MODERATE_ANGLE 0x1p23
#define HALF_PI_1 0x1.921fb54p+0
#define HALF_PI_2 0x1.10b46p-30
#define HALF_PI_3 0x1.1a62633p-54
#define HALF_PI_4 0x1.45c06e0e68948p-86

// e^r = 1 + r + r^2 p(r), for |r| <= ln(2)/2. Less one, it is within 2^-55.
static inline double exp_series(double r)
{
    return DEGREE_9(r, 0x1.0000000000005p-1, 0x1.5555555555539p-3, 0x1.555555555229cp-5, 0x1.1111111118fcdp-7,
                    0x1.6c16c17ee321ap-10, 0x1.a01a017510997p-13, 0x1.a019a757720a1p-16, 0x1.71de87fcc9f2fp-19,
                    0x1.28a1f8eaf4227p-22, 0x1.ae6bda880a018p-26);
}

// sinh(r) = r + r z p(z), for z = r^2 and |r| <= ln(2)/2, within 2^-61.
static inline double sinh_series(double z)
{
    return DEGREE_4(z, 0x1.5555555555559p-3, 0x1.111111110f6bfp-7, 0x1.a01a01afdf65fp-13, 0x1.71ddf85fe2a64p-19,
                    0x1.af5ead77fc908p-26);
}

// cosh(r) = 1 + z p(z), likewise, within 2^-58.
static inline double cosh_series(double z)
{
    return DEGREE_4(z, 0x1.000000000000bp-1, 0x1.555555555008ep-5, 0x1.6c16c18591dd1p-10, 0x1.a01996cc566f7p-16,
                    0x1.28b017ad4bfbdp-22);
}

// Returns ln(1 + f) - f, for 1 + f between sqrt(1/2) and sqrt(2). With s = f / (2 + f) and z = s^2,
// the logarithm is 2 atanh(s) = 2 s + s z p(z), within 2^-59, and 2 s = f - s f.
static inline double log_tail(double f)
{
    double s = f / (2 + f), z = s * s;
    double p = DEGREE_6(z, 0x1.5555555555592p-1, 0x1.999999997feb8p-2, 0x1.24924941e3c7cp-2, 0x1.c71c5213a2edep-3,
                        0x1.74663ce913a2ep-3, 0x1.39a1eba251389p-3, 0x1.2f038f297d331p-3);
    return s * (z * p - f);
}

// 2 atanh(s) = 2 s + 2/3 s^3 + s z^2 p(z), for z = s^2 and |s| <= 0.1716, within 2^-66. Returns what follows
// 2 s, as a sum, given also that s = high + low and that high has ATANH_DIGITS, so that its cube is exact.
#define ATANH_DIGITS 17
static inline double2 atanh_tail(double s, double high, double low)
{
    const double two_thirds_high = 2 / 3.0, two_thirds_low = 0x1.5555555555555p-55;
    double z = s * s, cube = high * high * high, rest_of_cube = low * (3 * s * high + low * low);
    double p = DEGREE_6(z, 0x1.9999999999b2fp-2, 0x1.2492492457f60p-2, 0x1.c71c722d3b320p-3, 0x1.745ce9f187d27p-3,
                        0x1.3b1ee998629a1p-3, 0x1.0f802050499a5p-3, 0x1.0e40c4b198c19p-3);
    return (double2)(cube * two_thirds_high, s * z * z * p + (rest_of_cube * two_thirds_high + cube * two_thirds_low));
}

// sin(r) = r + r z p(z), for z = r^2 and |r| <= pi/2, within 2^-61.
static inline double wide_sine_series(double z)
{
    return DEGREE_7(z, -0x1.5555555555555p-3, 0x1.11111111110c0p-7, -0x1.a01a01a0147ecp-13, 0x1.71de3a5282086p-19,
                    -0x1.ae6454c8a4983p-26, 0x1.6123ca774b3b8p-33, -0x1.ae42ee530619bp-41, 0x1.88248e6a2611bp-49);
}

// The same for |r| <= pi/4, within 2^-57.
static inline double sine_series(double z)
{
    return DEGREE_5(z, -0x1.5555555555548p-3, 0x1.111111110f79ep-7, -0x1.a01a019bf7748p-13, 0x1.71de356203a4ap-19,
                    -0x1.ae5e55e037571p-26, 0x1.5d8e6b60f2aadp-33);
}

// cos(r) = 1 + z p(z), likewise, within 2^-53.
static inline double cosine_series(double z)
{
    return DEGREE_5(z, -0x1.fffffffffff95p-2, 0x1.555555554efe2p-5, -0x1.6c16c163fdda5p-10, 0x1.a019f81161b6dp-16,
                    -0x1.27df418501657p-22, 0x1.1b8a43e1c9d16p-29);
}

// atan(t) = t + t z p(z), for z = t^2 and |t| <= 1, within 2^-57.
static inline double atan_series(double z)
{
    double high = DEGREE_9(z, -0x1.59a2c271119d0p-5, 0x1.2c2bf5a71a6b2p-5, -0x1.e9f2bf2acf1b8p-6, 0x1.683422eb51f5ap-6,
                           -0x1.c780084776012p-7, 0x1.d7a3783483b76p-8, -0x1.7a23dc29d1058p-9, 0x1.b3dccdf1dbbf6p-11,
                           -0x1.3f1ce096cc2e4p-13, 0x1.bbc5b0ed987efp-17);
    return DEGREE_10(z, -0x1.5555555555526p-2, 0x1.9999999995554p-3, -0x1.249249237e4b8p-3, 0x1.c71c717f9cbedp-4,
                     -0x1.745d11ab74464p-4, 0x1.3b13667b44712p-4, -0x1.110e50438bdcap-4, 0x1.e1bb9cbc63199p-5,
                     -0x1.ae5e4ab49b829p-5, 0x1.82da57fc52353p-5, high);
}

// asin(t) = t + t z p(z), for z = t^2 and |t| <= 1/2, within 2^-55.
static inline double asin_series(double z)
{
    return DEGREE_11(z, 0x1.5555555555390p-3, 0x1.333333336e7cdp-4, 0x1.6db6db427c427p-5, 0x1.f1c72c388338bp-6,
                     0x1.6e89f44887588p-6, 0x1.1c6be147b2a70p-6, 0x1.c6fdc70c45311p-7, 0x1.8ec2e351ad2b7p-7,
                     0x1.abcff35b561e0p-8, 0x1.3ff467f1f8fe0p-6, -0x1.09d2f00352e05p-6, 0x1.056d660dae974p-5);
}
