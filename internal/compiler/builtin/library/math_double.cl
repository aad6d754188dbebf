// Brood's own math functions, for doubles.
#include "math/double.h"

#include "math/arc.h"
#include "math/exponential.h"
#include "math/length.h"
#include "math/logarithm.h"
#include "math/modulo.h"
#include "math/power.h"
#include "math/root.h"
#include "math/trigonometric.h"

double libclc_fmod(double x, double y) REPLACED(_Z4fmoddd);

static double general_fmod(double x, double y) { return libclc_fmod(x, y); }
