// The commonest functions of floats, made for vectors of work-items: without tables, divisions or
// (on the usual path) branches. Unlike libclc's, they also keep subnormal results.
//
// Each polynomial is a minimax fit of relative error, and contributes about 0.1 ulp.
#include "overload.h"

// Adding this rounds a small number to an integer, which then lies in the low bits.
#define FLOAT_SHIFTER 0x1.8p23f

// Each high part is short enough for its product with an exponent to be exact.
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define LOG10_2_HIGH 0x1.344p-2f
#define LOG10_2_LOW 0x1.3509f8p-18f

// Keeps NaN.
static float limited(float x, float low, float high)
{
    x = x < low ? low : x;
    return x > high ? high : x;
}

static float power_of_two(int n) { return as_float((uint)(n + 127) << 23); }

// Returns e^r * 2^n, for |r| <= ln(2)/2 and shifted = n + FLOAT_SHIFTER.
static float scaled_exp(float r, float shifted)
{
    float p = (((0x1.6a23f0p-10f * r + 0x1.123a0ap-7f) * r + 0x1.5558f2p-5f) * r + 0x1.555492p-3f) * r + 0x1.fffffcp-2f;
    int n = as_uint(shifted) - as_uint(FLOAT_SHIFTER);
    // Two steps reach the subnormal numbers and infinity.
    return (r * r * p + r + 1) * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

OVERLOAD float exp(float x)
{
    x = limited(x, -105, 89);
    float shifted = x * M_LOG2E_F + FLOAT_SHIFTER, n = shifted - FLOAT_SHIFTER;
    return scaled_exp(x - n * LN2_HIGH - n * LN2_LOW, shifted);
}

OVERLOAD float exp2(float x)
{
    x = limited(x, -152, 129);
    float shifted = x + FLOAT_SHIFTER, n = shifted - FLOAT_SHIFTER;
    return scaled_exp((x - n) * M_LN2_F, shifted);
}

OVERLOAD float exp10(float x)
{
    x = limited(x, -46, 39);
    float shifted = x * (M_LN10_F * M_LOG2E_F) + FLOAT_SHIFTER, n = shifted - FLOAT_SHIFTER;
    return scaled_exp((x - n * LOG10_2_HIGH - n * LOG10_2_LOW) * M_LN10_F, shifted);
}

// The logarithm of a number is exponent * ln(2) + near + small.
typedef struct {
    float exponent, near, small;
} logarithm;

static logarithm split_logarithm(float x)
{
    bool subnormal = x < FLT_MIN;
    uint above_root = as_uint(subnormal ? x * 0x1p23f : x) - as_uint(M_SQRT1_2_F);
    float f = as_float((above_root & 0x7fffff) + as_uint(M_SQRT1_2_F)) - 1;
    float p = (((-0x1.381a34p-4f * f + 0x1.0844bap-3f) * f - 0x1.0f39c2p-3f) * f + 0x1.227248p-3f) * f - 0x1.542740p-3f;
    p = (((p * f + 0x1.99a3eap-3f) * f - 0x1.000426p-2f) * f + 0x1.555550p-2f) * f - 0x1.fffff8p-2f;
    return (logarithm){((int)above_root >> 23) - (subnormal ? 23 : 0), f, f * f * p};
}

static float with_edges_of_logarithm(float x, float usual)
{
    float unusual = x < 0 ? NAN : x;
    unusual = x == 0 ? -INFINITY : unusual;
    return as_uint(x) - 1 < as_uint(FLT_MAX) ? usual : unusual;
}

OVERLOAD float log(float x)
{
    logarithm l = split_logarithm(x);
    return with_edges_of_logarithm(x, l.exponent * LN2_HIGH + (l.near + (l.exponent * LN2_LOW + l.small)));
}

OVERLOAD float log2(float x)
{
    logarithm l = split_logarithm(x);
    return with_edges_of_logarithm(x, l.exponent + (l.near * M_LOG2E_F + l.small * M_LOG2E_F));
}

OVERLOAD float log10(float x)
{
    logarithm l = split_logarithm(x);
    float rest = l.near * M_LOG10E_F + (l.small * M_LOG10E_F + l.exponent * LOG10_2_LOW);
    return with_edges_of_logarithm(x, l.exponent * LOG10_2_HIGH + rest);
}

ELEMENTWISE(float, exp)
ELEMENTWISE(float, exp2)
ELEMENTWISE(float, exp10)
ELEMENTWISE(float, log)
ELEMENTWISE(float, log2)
ELEMENTWISE(float, log10)
