// The lengths of vectors. Only where the sum of squares overflows or underflows is the vector scaled first.
#pragma once

static bool is_out_of_range(real squares) { return !(squares >= SMALLEST_NORMAL * ALL_INTEGERS && squares <= LARGEST); }

// Scaling down goes no further than it must, so that small elements keep their digits. Lanes that are
// in range scale up, because the subnormal squares that they would discard are slow to compute.
static real scale_for(real squares)
{
    return from_exponent(BIAS + (squares > LARGEST ? -BIAS / 2 - 3 : BIAS * 3 / 4));
}

static real inverse_of_power(real x) { return as_real(2 * as_word((real)1) - as_word(x)); }

#define VECTOR_LENGTHS(V)                                              \
    OVERLOAD real length(V v)                                          \
    {                                                                  \
        real squares = sum_of_squares(v), unit = 1;                    \
        if (RARELY(is_out_of_range(squares))) {                        \
            unit = inverse_of_power(scale_for(squares));               \
            squares = sum_of_squares(v * scale_for(squares));          \
        }                                                              \
        return sqrt(squares) * unit;                                   \
    }                                                                  \
    OVERLOAD real distance(V from, V to) { return length(from - to); } \
    OVERLOAD V normalize(V v)                                          \
    {                                                                  \
        real squares = sum_of_squares(v);                              \
        if (RARELY(is_out_of_range(squares))) {                        \
            v *= scale_for(squares);                                   \
            V of_infinite = isinf(v) ? copysign((V)1, v) : 0 * v;      \
            v = sum_of_squares(v) == INFINITY ? of_infinite : v;       \
            squares = sum_of_squares(v) == 0 ? 1 : sum_of_squares(v);  \
        }                                                              \
        return v * (1 / sqrt(squares));                                \
    }

static OVERLOAD real sum_of_squares(VECTOR_OF(real, 2) v) { return v.x * v.x + v.y * v.y; }
static OVERLOAD real sum_of_squares(VECTOR_OF(real, 3) v) { return v.z * v.z + sum_of_squares(v.xy); }
static OVERLOAD real sum_of_squares(VECTOR_OF(real, 4) v) { return v.w * v.w + sum_of_squares(v.xyz); }

VECTOR_LENGTHS(VECTOR_OF(real, 2))
VECTOR_LENGTHS(VECTOR_OF(real, 3))
VECTOR_LENGTHS(VECTOR_OF(real, 4))

OVERLOAD real hypot(real x, real y)
{
    real squares = x * x + y * y;
    if (RARELY(is_out_of_range(squares)))
        return fabs(x) == INFINITY || fabs(y) == INFINITY ? INFINITY : length((VECTOR_OF(real, 2))(x, y));
    return sqrt(squares);
}

ELEMENTWISE_2(real, hypot, real)
