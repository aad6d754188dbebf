// What the families of math functions share. They are written once, for the type `real`, which
// float.h or double.h defines along with the polynomials of its precision.
//
// Kernels are inlined whole and vectorized across work-items, so the usual path of each function has no
// table and no branch. The compiler fuses a * b + c only where the processor can: each function
// meets its bound either way, and a product that has to be exact has short factors.
#pragma once

#include "overload.h"

#define SIGN_POSITION (8 * sizeof(real) - 1)
#define SIGN_BIT ((word)1 << SIGN_POSITION)
#define HALF_OF_DIGITS ((FRACTION_BITS + 1) / 2)

// From here on, every number is an integer.
#define ALL_INTEGERS ((real)((word)1 << FRACTION_BITS))
// Adding this rounds a small number of either sign to an integer, which then lies in the low bits.
#define SHIFTER (1.5f * ALL_INTEGERS)

#define PASTED(T, N) T##N
#define VECTOR_OF(T, N) PASTED(T, N)

#define RARELY(condition) __builtin_expect(condition, false)

// Keeps NaN.
static inline real at_most(real x, real high) { return x > high ? high : x; }
static inline real limited(real x, real low, real high) { return at_most(x < low ? low : x, high); }

// Keeps the first few digits, so that products with the result are exact.
static inline real leading(real x, int digits) { return as_real(as_word(x) & ~(word)0 << (FRACTION_BITS + 1 - digits)); }

// Negates x if the top bit of a word is set.
static inline real flipped(real x, word sign) { return as_real(as_word(x) ^ (sign & SIGN_BIT)); }

// Returns 2^n, given n + BIAS in the low bits.
static inline real from_exponent(word biased) { return as_real(biased << FRACTION_BITS); }

// Splits a number that is not negative into the nearest integer and a rest.
typedef struct {
    real rest;
    word odd; // the sign bit or zero
} rounding;

static inline rounding to_nearest_integer(real x)
{
    real shifter = x < ALL_INTEGERS ? ALL_INTEGERS : 0, shifted = x + shifter;
    word odd = as_word(shifted) << SIGN_POSITION;
    return (rounding){x - (shifted - shifter), x < 2 * ALL_INTEGERS ? odd : 0};
}
