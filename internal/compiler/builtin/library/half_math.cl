// The math, common and geometric functions of halves. A float has over twice their digits and holds their
// squares, so rounding its result adds half an ulp at most, and nothing where that was rounded correctly.
#include "half.h"

#define UNARY_BY(N, name, of_float) OVERLOAD half##N name(half##N x) { return narrowed(of_float(widened(x))); }
#define UNARY(N, name) UNARY_BY(N, name, name)
// The half_ functions are within 8192 ulps of a float, which is one of a half.
#define QUICK(N, name) UNARY_BY(N, name, half_##name)

#define BINARY_OF(N, name, X, Y) OVERLOAD half##N name(X x, Y y) { return narrowed(name(widened(x), widened(y))); }
#define BINARY(N, name) BINARY_OF(N, name, half##N, half##N)

#define TERNARY_OF(N, name, X, Y, Z) \
    OVERLOAD half##N name(X x, Y y, Z z) { return narrowed(name(widened(x), widened(y), widened(z))); }
#define TERNARY(N, name) TERNARY_OF(N, name, half##N, half##N, half##N)

#define WITH_INTEGER(N, name, Integer) OVERLOAD half##N name(half##N x, Integer n) { return narrowed(name(widened(x), n)); }

#define PLAIN(N, ...)                                                                                                 \
    QUICK(N, exp) QUICK(N, exp2) QUICK(N, exp10) QUICK(N, log) QUICK(N, log2) QUICK(N, log10)                         \
    QUICK(N, sin) QUICK(N, cos) QUICK(N, tan)                                                                         \
    UNARY(N, expm1) UNARY(N, log1p) UNARY(N, logb) UNARY(N, sinpi) UNARY(N, cospi) UNARY(N, tanpi)                    \
    UNARY(N, asin) UNARY(N, acos) UNARY(N, atan) UNARY(N, asinpi) UNARY(N, acospi) UNARY(N, atanpi)                   \
    UNARY(N, sinh) UNARY(N, cosh) UNARY(N, tanh) UNARY(N, asinh) UNARY(N, acosh) UNARY(N, atanh)                      \
    UNARY(N, sqrt) UNARY(N, rsqrt) UNARY(N, cbrt) UNARY(N, erf) UNARY(N, erfc) UNARY(N, lgamma) UNARY(N, tgamma)      \
    UNARY(N, ceil) UNARY(N, floor) UNARY(N, rint) UNARY(N, round) UNARY(N, trunc)                                     \
    UNARY(N, degrees) UNARY(N, radians) UNARY(N, sign)                                                                \
    BINARY(N, atan2) BINARY(N, atan2pi) BINARY(N, pow) BINARY(N, powr) BINARY(N, hypot)                               \
    BINARY(N, fmod) BINARY(N, remainder) BINARY(N, fdim) BINARY(N, step)                                              \
    BINARY(N, minmag) BINARY(N, maxmag) TERNARY(N, mix) TERNARY(N, smoothstep)                                        \
    WITH_INTEGER(N, ldexp, int##N) WITH_INTEGER(N, pown, int##N) WITH_INTEGER(N, rootn, int##N)                       \
    OVERLOAD int##N ilogb(half##N x) { return ilogb(widened(x)); }                                                    \
    OVERLOAD half##N mad(half##N x, half##N y, half##N z) { return x * y + z; }                                       \
    OVERLOAD half##N fma(half##N x, half##N y, half##N z) { return __builtin_elementwise_fma(x, y, z); }

#define WITH_SCALARS(N, ...)                                                                                          \
    BINARY_OF(N, step, half, half##N) TERNARY_OF(N, mix, half##N, half##N, half)                                      \
    TERNARY_OF(N, smoothstep, half, half, half##N) WITH_INTEGER(N, ldexp, int)

EACH_WIDTH(PLAIN, )
EACH_VECTOR_WIDTH(WITH_SCALARS, )

// ---- Those that work on the bits.

#define SIGN ((ushort)0x8000)
#define MAGNITUDE ((ushort)0x7fff)
#define QUIET_NAN ((ushort)0x7e00)

#define BITWISE(N, ...)                                                                                   \
    OVERLOAD half##N fabs(half##N x) { return __builtin_elementwise_abs(x); }                             \
    OVERLOAD half##N copysign(half##N x, half##N y) { return __builtin_elementwise_copysign(x, y); }      \
    OVERLOAD half##N nan(ushort##N code) { return as_half##N((ushort##N)((code & MAGNITUDE) | QUIET_NAN)); }

EACH_WIDTH(BITWISE, )

OVERLOAD half nextafter(half x, half y)
{
    ushort next = x == 0 ? (as_ushort(y) & SIGN) + 1 : as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1);
    return isunordered(x, y) ? x + y : x == y ? y : as_half(next);
}

ELEMENTWISE_2(half, nextafter, half)

// ---- Those with a second result.

#define WITH_SECOND_HALF(space, N, name)                       \
    OVERLOAD half##N name(half##N x, space half##N *second)    \
    {                                                          \
        float##N wide, first = name(widened(x), &wide);        \
        *second = narrowed(wide);                              \
        return narrowed(first);                                \
    }

#define WITH_SECOND_INTEGER(space, N, name)                                 \
    OVERLOAD half##N name(half##N x, space int##N *second)                  \
    {                                                                       \
        return narrowed(name(widened(x), (generic int##N *)second));        \
    }

#define WITH_SECOND(space, N)                                                              \
    WITH_SECOND_HALF(space, N, modf)                                                       \
    WITH_SECOND_HALF(space, N, sincos)                                                     \
    WITH_SECOND_INTEGER(space, N, frexp)                                                   \
    WITH_SECOND_INTEGER(space, N, lgamma_r)                                                \
    OVERLOAD half##N remquo(half##N x, half##N y, space int##N *quotient)                  \
    {                                                                                      \
        return narrowed(remquo(widened(x), widened(y), (generic int##N *)quotient));       \
    }
#define IN_EACH_SPACE(N, ...) EACH_WRITABLE_SPACE(WITH_SECOND, N)

EACH_WIDTH(IN_EACH_SPACE, )

// ---- Geometry.

#define GEOMETRY(N)                                                          \
    BINARY_OF(, dot, half##N, half##N) BINARY_OF(, distance, half##N, half##N) \
    UNARY(N, normalize)                                                      \
    OVERLOAD half length(half##N x) { return length(widened(x)); }

GEOMETRY()
GEOMETRY(2)
GEOMETRY(3)
GEOMETRY(4)
BINARY(3, cross)
BINARY(4, cross)
