// Functions and variables of the program that have a built-in function's name.
#include "check.h"

#define OVERLOAD __attribute__((overloadable))

typedef struct {
    float re, im;
} Complex;

static float before_the_overload(float x) { return pow(x, 0.5f); }
OVERLOAD int pow(int base, int exponent) { return exponent ? base * base : 1; }
static inline OVERLOAD Complex fabs(Complex z) { return (Complex){fabs(z.re), fabs(z.im)}; }
OVERLOAD void atomic_max(volatile global float *p, float x) { *p = x; }
OVERLOAD long floor(long never_defined);

TEST(both_are_chosen_from)
{
    float x = OPAQUE(6.25f);
    CHECK(fabs(pow(x, 0.5f) - 2.5f) < 1e-4f && pow(x, 0.5f) == before_the_overload(x) && pow(OPAQUE(3), 2) == 9);
    CHECK(fabs((Complex){-x, x}).re == x && all(fabs((float2)(-x)) == x) && (fabs)(-x) == x);
    CHECK(floor(x) == 6 && sizeof floor(x) == sizeof(float));
    atomic_max(results->scratch, 5);
    CHECK(results->scratch[0] == 5);
}

OVERLOAD int ceil(int x) { return 1; }
static float between_the_overloads(float x) { return ceil(x); }
static OVERLOAD int ceil(float2 x) { return 2; }
OVERLOAD float rint(float x) { return 3; }
OVERLOAD float trunc(float declared_only);

TEST(the_programs_own_replaces_the_same_form)
{
    float x = OPAQUE(7.25f);
    CHECK(ceil(0) == 1 && ceil((float2)(x)) == 2 && ceil(x) == 8 && between_the_overloads(x) == 8);
    CHECK(rint(x) == 3 && rint((float4)(x)).w == 7 && trunc(x) == 7 && trunc((float2)(x)).y == 7);
}

TEST(in_a_function)
{
    float x = OPAQUE(1.5f);
    {
        OVERLOAD int fmax(int, int);
        CHECK(fmax(1, 2) == -1 && fmax(x, 0.0f) == x);
    }
    atomic_max(results->scratch, 0);
    CHECK(fmax(x, 2.0f) == 2);
    struct pow {
        int unused;
    };
    CHECK(pow(OPAQUE(3), 2) == 9 && pow(x, 2.0f) > 2);
}

OVERLOAD int fmax(int x, int y) { return -1; }

static float step(float x, float y) { return x + y; }
int powr(int, int);
int powr(int base, int exponent) { return base << exponent; }
static float clamp(float x) { return clamp(x, 0.0f, 1.0f); }
static int doubled(int powr) { return 2 * (powr); }

TEST(plain_functions_are_overloads_too)
{
    float x = OPAQUE(2.25f);
    CHECK(fabs(powr(x, 0.5f) - 1.5f) < 1e-4f && powr(OPAQUE(3), 2) == 12 && clamp(x) == 1);
    CHECK(step(1.0f, x) == 3.25f && step((float2)(1), (float2)(x)).y == 1);
}

// A kernel with a built-in's name.
TEST(dot)
{
    CHECK(dot((float2)(OPAQUE(1.0f), 2), (float2)(3, 4)) == 11);
}

TEST(variables_hide_the_built_in)
{
    int pow = OPAQUE(2), length = 3;
    CHECK((pow) * (length) == 6 && doubled(pow) == 4);
}
