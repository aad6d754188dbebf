// tgamma. libclc's is exp(lgamma(x)), which loses more digits than OpenCL allows.
#include "overload.h"

// From here on, Stirling's series is exact to the last bit.
#define LARGE 12

// Gamma(x) is first * second. Kept apart, they do not overflow where 1 / Gamma(x) is still above zero.
typedef struct {
    double first, second;
} factors;

static factors gamma_of_positive(double x)
{
    // Gamma(x) = Gamma(x + n) / (x (x + 1) ... (x + n - 1))
    double product = 1, n = 0;
    for (; x + n < LARGE; n++)
        product *= x + n;
    double z = min(x + n, 200.0), lost = x < LARGE ? x - (z - n) : 0;

    double w = 1 / (z * z);
    double series = ((1 / 156.0 * w - 691 / 360360.0) * w + 1 / 1188.0) * w - 1 / 1680.0;
    series = (((series * w + 1 / 1260.0) * w - 1 / 360.0) * w + 1 / 12.0) / z;
    double root = pow(z, z / 2 - 0.25), sqrt_two_pi = 0x1.40d931ff62706p+1;
    // The logarithm stands in for the slope of ln(Gamma), to make up for the rounding of x + n.
    return (factors){root * exp(-z) * exp(series + lost * log(z)) * sqrt_two_pi, root / product};
}

OVERLOAD double tgamma(double x)
{
    if (fabs(x) < 0x1p-60 || x != x)
        return 1 / x;
    if (x < 0 && x == floor(x))
        return NAN;
    factors gamma = gamma_of_positive(fabs(x));
    if (x < 0)
        return -M_PI / (x * sinpi(x)) / gamma.first / gamma.second;
    // Programs expect small factorials to be exact.
    double result = gamma.first * gamma.second;
    return x == floor(x) ? rint(result) : result;
}

OVERLOAD float tgamma(float x) { return tgamma((double)x); }

ELEMENTWISE(float, tgamma)
ELEMENTWISE(double, tgamma)
