// The cube root.
#pragma once

// Takes an estimate of x^(-1/3) to four times as many digits, by the binomial series.
static real improve_inverse_cbrt(real x, real estimate)
{
    real error = 1 - x * estimate * (estimate * estimate);
    return estimate + estimate * error * DEGREE_2(error, (real)1 / 3, (real)2 / 9, (real)14 / 81);
}

// The bits of a number are nearly linear in its logarithm. The estimate is within 4%.
static real estimate_inverse_cbrt(real x)
{
    const int low_bits = 8 * sizeof(real) - 32;
    const float offset = (BIAS - 0.05) * 4 / 3 * (1 << (FRACTION_BITS - low_bits));
    return as_real((word)(int)(offset - (int)(as_word(x) >> low_bits) * (1 / 3.0f)) << low_bits);
}

OVERLOAD real cbrt(real x)
{
    // Scaling keeps subnormal numbers and overflow away.
    bool small = fabs(x) < 1;
    real size = fabs(x) * (small ? 0x1p54f : 0x1p-54f);
    real inverse = improve_inverse_cbrt(size, estimate_inverse_cbrt(size));
    if (sizeof(real) == sizeof(double))
        inverse = improve_inverse_cbrt(size, inverse);
    real slope = inverse * inverse, root = size * slope;
    root += (size - root * root * root) * (slope * ((real)1 / 3));
    root = flipped(root * (small ? 0x1p-18f : 0x1p18f), as_word(x));
    return x + x == x ? x : root; // zeros and infinities
}

ELEMENTWISE(real, cbrt)
