// The sine and cosine of floats. The argument is reduced as a double, which only a CPU does quickly.
#include "overload.h"

// Adding the shifter rounds a small number to an integer, which then lies in the low bits.
#define DOUBLE_SHIFTER 0x1.8p52
#define PI_HIGH 0x1.921fb54p+1
#define PI_LOW 0x1.10b4611a62633p-29

// Returns sin(x + phase * pi), for |x| < MODERATE.
#define MODERATE 0x1p26f
static float moderate_sine(float x, double phase)
{
    double shifted = (x * M_1_PI + phase) + DOUBLE_SHIFTER, turns = shifted - DOUBLE_SHIFTER - phase;
    float r = (x - turns * PI_HIGH) - turns * PI_LOW, square = r * r;
    float p = ((0x1.5db610p-19f * square - 0x1.9f6f78p-13f) * square + 0x1.110ed0p-7f) * square - 0x1.55554cp-3f;
    float sine = square == 0 ? r : r * square * p + r; // the sum would lose the sign of zero
    return as_float(as_uint(sine) ^ (uint)as_ulong(shifted) << 31);
}

OVERLOAD float native_sin(float x) { return moderate_sine(x, 0); }
OVERLOAD float native_cos(float x) { return moderate_sine(x, 0.5); }

// These reduce arguments of any size, and take as long for each.
float libclc_sin(float x) REPLACED(_Z3sinf);
float libclc_cos(float x) REPLACED(_Z3cosf);

static bool is_moderate(float x) { return fabs(x) < MODERATE; }

OVERLOAD float sin(float x) { return __builtin_expect(is_moderate(x), true) ? native_sin(x) : libclc_sin(x); }
OVERLOAD float cos(float x) { return __builtin_expect(is_moderate(x), true) ? native_cos(x) : libclc_cos(x); }

ELEMENTWISE(float, sin)
ELEMENTWISE(float, cos)
ELEMENTWISE(float, native_sin)
ELEMENTWISE(float, native_cos)
