// The inverse trigonometric functions.
#pragma once

// Returns the angle of a point in the first quadrant, given the ratio of its smaller coordinate to its larger.
static real first_quadrant(real ratio, bool steep)
{
    real z = ratio * ratio, arc = ratio + ratio * z * atan_series(z);
    const real rest_of_right_angle = M_PI_2 - (real)M_PI_2 + 0x1.1a62633145c07p-54;
    return steep ? (real)M_PI_2 - (arc - rest_of_right_angle) : arc;
}

OVERLOAD real atan(real x)
{
    real size = fabs(x), inverse = 1 / size;
    return flipped(first_quadrant(size > 1 ? inverse : size, size > 1), as_word(x));
}

OVERLOAD real atan2(real y, real x)
{
    real height = fabs(y), width = fabs(x);
    bool steep = height > width;
    real ratio = (steep ? width : height) / (steep ? height : width);
    // Two zeros or two infinities have no quotient.
    real of_equals = height == 0 ? 0 : 1;
    real arc = first_quadrant(height == width ? of_equals : ratio, steep);
    return flipped(as_word(x) & SIGN_BIT ? (real)M_PI - arc : arc, as_word(y));
}

// Returns asin(size) up to 1/2, and acos(size) / 2 = asin(sqrt((1 - size) / 2)) above it.
static real small_arc(real size)
{
    real rest = 0.5f - 0.5f * size, root = sqrt(rest);
    real z = size > 0.5f ? rest : size * size, t = size > 0.5f ? root : size;
    return t + t * z * asin_series(z);
}

OVERLOAD real asin(real x)
{
    real arc = small_arc(fabs(x)), complement = (real)M_PI_2 - 2 * arc;
    return flipped(fabs(x) > 0.5f ? complement : arc, as_word(x));
}

OVERLOAD real acos(real x)
{
    real arc = flipped(small_arc(fabs(x)), as_word(x));
    real near_end = 2 * arc + (x < 0 ? (real)M_PI : 0);
    return fabs(x) > 0.5f ? near_end : (real)M_PI_2 - arc;
}

ELEMENTWISE(real, atan)
ELEMENTWISE(real, asin)
ELEMENTWISE(real, acos)
ELEMENTWISE_2(real, atan2, real)
