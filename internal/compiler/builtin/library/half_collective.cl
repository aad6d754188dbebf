// The reductions and scans of halves in a work-group. They combine floats, so that a sum is rounded to half only once.
#include "half.h"

#define THROUGH_FLOAT(name) OVERLOAD half name(half x) { return name(widened(x)); }

#define COMBINATION(operation)                           \
    THROUGH_FLOAT(work_group_reduce_##operation)         \
    THROUGH_FLOAT(work_group_scan_inclusive_##operation) \
    THROUGH_FLOAT(work_group_scan_exclusive_##operation)

COMBINATION(add)
COMBINATION(mul)
COMBINATION(min)
COMBINATION(max)
