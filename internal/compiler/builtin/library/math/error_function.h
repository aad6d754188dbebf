// erf and erfc, for floats only.
#pragma once

#include "exponential.h"

// erf(x) = 1 - e^(-x p(x)), for 0 <= x <= 4, within 2^-22. The weight has a floor, so that the fit
// keeps rising until the result rounds to 1.
OVERLOAD float erf(float x)
{
    float size = at_most(fabs(x), 4.5f);
    float p = DEGREE_7(size, 0x1.20dd78p+0f, 0x1.45f186p-1f, 0x1.a5792ep-4f, -0x1.418f80p-6f, 0x1.6f58dcp-11f,
                       0x1.c35a98p-11f, -0x1.ee4e2cp-13f, 0x1.58ceecp-16f);
    return copysign(moderate_expm1(-size * p), x);
}

// erfc(x) = e^(-x^2) (1 + u p(u)) 2 / (x + 2), for u = x / (x + 2) and 0 <= x <= 10.2, within 2^-24.
OVERLOAD float erfc(float x)
{
    float size = at_most(fabs(x), 10.2f), high = leading(size, HALF_OF_DIGITS);
    float inverse = 1 / (size + 2), u = size * inverse;
    float p = DEGREE_7(u, -0x1.41ba8ap+0f, 0x1.f1efa2p-2f, 0x1.b7800ap-3f, -0x1.e2fa74p-4f, -0x1.a0b4f6p-6f,
                       -0x1.2b5b2cp-3f, 0x1.7cfcfap-3f, -0x1.df87a4p-5f);
    float tail = exp_of_sum(-size * size, -high * high, (high - size) * (high + size)) * ((2 + 2 * u * p) * inverse);
    return x < 0 ? 2 - tail : tail;
}

ELEMENTWISE(float, erf)
ELEMENTWISE(float, erfc)
