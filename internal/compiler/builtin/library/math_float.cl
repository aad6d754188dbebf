// Brood's own math functions, for floats.
#include "math/float.h"

#include "math/arc.h"
#include "math/error_function.h"
#include "math/exponential.h"
#include "math/length.h"
#include "math/logarithm.h"
#include "math/modulo.h"
#include "math/power.h"
#include "math/root.h"
#include "math/trigonometric.h"

OVERLOAD double fmod(double x, double y);

// As doubles, longer quotients are quick too, and subnormal floats are normal.
static float general_fmod(float x, float y) { return fmod((double)x, (double)y); }
