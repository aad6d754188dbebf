// The native_ functions that the GPU's special function unit computes.
#include "warp.h"

float approximate_sin(float x) NVVM("sin.approx.f");
float approximate_cos(float x) NVVM("cos.approx.f");
float approximate_exp2(float x) NVVM("ex2.approx.f32");
float approximate_log2(float x) NVVM("lg2.approx.f");
float approximate_sqrt(float x) NVVM("sqrt.approx.f");
float approximate_rsqrt(float x) NVVM("rsqrt.approx.f");
float approximate_quotient(float x, float y) NVVM("div.approx.f");

#define NATIVE(name, result) \
    OVERLOAD float native_##name(float x) { return result; } \
    ELEMENTWISE(float, native_##name)

NATIVE(sin, approximate_sin(x))
NATIVE(cos, approximate_cos(x))
NATIVE(tan, approximate_quotient(approximate_sin(x), approximate_cos(x)))
NATIVE(exp2, approximate_exp2(x))
NATIVE(exp, approximate_exp2(x * M_LOG2E_F))
NATIVE(exp10, approximate_exp2(x * (M_LN10_F * M_LOG2E_F)))
NATIVE(log2, approximate_log2(x))
NATIVE(log, approximate_log2(x) * M_LN2_F)
NATIVE(log10, approximate_log2(x) * (M_LN2_F * M_LOG10E_F))
NATIVE(sqrt, approximate_sqrt(x))
NATIVE(rsqrt, approximate_rsqrt(x))
NATIVE(recip, approximate_quotient(1, x))

OVERLOAD float native_divide(float x, float y) { return approximate_quotient(x, y); }
OVERLOAD float native_powr(float x, float y) { return approximate_exp2(y * approximate_log2(x)); }
ELEMENTWISE_2(float, native_divide, float)
ELEMENTWISE_2(float, native_powr, float)
