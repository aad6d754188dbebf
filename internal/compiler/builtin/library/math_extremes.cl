// The minimum and maximum of floating-point values. libclc's also order -0 and +0, which OpenCL does
// not ask for and which takes a processor several more instructions.
#include "overload.h"

#define WITH_BOUND(T, Bound)                                                           \
    OVERLOAD T min(T x, Bound y) { return (T)y < x ? (T)y : x; }                       \
    OVERLOAD T max(T x, Bound y) { return x < (T)y ? (T)y : x; }                       \
    OVERLOAD T fmin(T x, Bound y) { return x != x ? (T)y : min(x, y); }                \
    OVERLOAD T fmax(T x, Bound y) { return x != x ? (T)y : max(x, y); }                \
    OVERLOAD T clamp(T x, Bound low, Bound high) { return fmin(fmax(x, low), high); }

#define VECTOR(N, T) WITH_BOUND(T##N, T##N) WITH_BOUND(T##N, T)

WITH_BOUND(half, half)
WITH_BOUND(float, float)
WITH_BOUND(double, double)
EACH_VECTOR_WIDTH(VECTOR, half)
EACH_VECTOR_WIDTH(VECTOR, float)
EACH_VECTOR_WIDTH(VECTOR, double)
