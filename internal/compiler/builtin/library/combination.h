// The operations by which collectives combine the values of work-items.
//
// For each operation and type, a target's combine.h has these, which work among the items of a sub-group that call together:
//
//     T reduce_OPERATION(T x, T identity, uint cluster)
//     T scan_inclusive_OPERATION(T x, T identity)
//     T scan_exclusive_OPERATION(T x, T identity)
#pragma once

#include "overload.h"

// No sub-group is larger than this cluster.
#define WHOLE_SUB_GROUP 32

#define EACH_ARITHMETIC(M, ...) M(add, __VA_ARGS__) M(mul, __VA_ARGS__) M(min, __VA_ARGS__) M(max, __VA_ARGS__)
#define EACH_OPERATION(M, ...) EACH_ARITHMETIC(M, __VA_ARGS__) M(and, __VA_ARGS__) M(or, __VA_ARGS__) M(xor, __VA_ARGS__)

// Applies a macro to each operation, type, and type in which that wraps around.
#define EACH_COMBINATION(M)                                                                                              \
    EACH_OPERATION(M, int, uint) EACH_OPERATION(M, uint, uint) EACH_OPERATION(M, long, ulong) EACH_OPERATION(M, ulong, ulong) \
    EACH_ARITHMETIC(M, float, float) EACH_ARITHMETIC(M, double, double)

// Applies a macro to each operation, type and identity of the collectives of work-groups.
#define EACH_COLLECTIVE(M)                                                                        \
    INTEGER_COLLECTIVES(M, int, INT_MIN, INT_MAX) INTEGER_COLLECTIVES(M, uint, 0, UINT_MAX)       \
    INTEGER_COLLECTIVES(M, long, LONG_MIN, LONG_MAX) INTEGER_COLLECTIVES(M, ulong, 0, ULONG_MAX)  \
    COLLECTIVES(M, float, -INFINITY, INFINITY) COLLECTIVES(M, double, -INFINITY, INFINITY)
#define COLLECTIVES(M, T, least, greatest) M(add, T, 0) M(mul, T, 1) M(min, T, greatest) M(max, T, least)
#define INTEGER_COLLECTIVES(M, T, ...) COLLECTIVES(M, T, __VA_ARGS__) M(and, T, -1) M(or, T, 0) M(xor, T, 0)

#define COMBINED_add(Wrapping) (Wrapping)a + (Wrapping)b
#define COMBINED_mul(Wrapping) (Wrapping)a * (Wrapping)b
#define COMBINED_min(Wrapping) b < a ? b : a
#define COMBINED_max(Wrapping) b > a ? b : a
#define COMBINED_and(Wrapping) a & b
#define COMBINED_or(Wrapping) a | b
#define COMBINED_xor(Wrapping) a ^ b

#define COMBINE(operation, T, Wrapping) static inline OVERLOAD T combine_##operation(T a, T b) { return COMBINED_##operation(Wrapping); }

EACH_COMBINATION(COMBINE)
