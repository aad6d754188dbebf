// fmod. While the quotient is short, its products with the halves of the divisor are exact.
#pragma once

// The file that includes this defines it, for all arguments.
static real general_fmod(real x, real y);

OVERLOAD real fmod(real x, real y)
{
    real dividend = fabs(x), divisor = fabs(y), quotient = dividend / divisor;
    if (RARELY(!(quotient < (1 << (HALF_OF_DIGITS - 1)) && dividend + divisor < LARGEST / 2)))
        return general_fmod(x, y);
    real n = quotient + SHIFTER - SHIFTER, high = leading(divisor, HALF_OF_DIGITS);
    real rest = dividend - n * high - n * (divisor - high);
    return flipped(rest < 0 ? rest + divisor : rest, as_word(x));
}

ELEMENTWISE_2(real, fmod, real)
