// The logarithms.
#pragma once

#include "factor.h"

static real natural_logarithm(factors x)
{
    return x.exponent * LN2_HIGH + (x.f + (x.exponent * LN2_LOW + log_tail(x.f)));
}

OVERLOAD real log(real x) { return with_edges_of_logarithm(x, natural_logarithm(factor(x))); }

OVERLOAD real log2(real x)
{
    factors parts = factor(x);
    return with_edges_of_logarithm(x, parts.exponent + (parts.f + log_tail(parts.f)) * (real)M_LOG2E);
}

OVERLOAD real log10(real x)
{
    factors parts = factor(x);
    real rest = parts.f * (real)M_LOG10E + (log_tail(parts.f) * (real)M_LOG10E + parts.exponent * LOG10_2_LOW);
    return with_edges_of_logarithm(x, parts.exponent * LOG10_2_HIGH + rest);
}

OVERLOAD real log1p(real x)
{
    // The sum 1 + x has lost digits, so it gives only the exponent: f = x 2^-exponent + (2^-exponent - 1).
    real exponent = factor_normal(1 + x).exponent;
    word shift = as_word(exponent + SHIFTER) << FRACTION_BITS;
    real f = as_real(as_word(x) - shift) + (as_real(as_word((real)4) - shift) * 0.25f - 1);
    real result = with_edges_of_logarithm(1 + x, natural_logarithm((factors){exponent, f}));
    return x == 0 ? x : result;
}

ELEMENTWISE(real, log)
ELEMENTWISE(real, log2)
ELEMENTWISE(real, log10)
ELEMENTWISE(real, log1p)
