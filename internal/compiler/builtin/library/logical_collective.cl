// The reductions and scans of predicates in a work-group.
#include "overload.h"

#define OF_BITS(part, operation) \
    OVERLOAD int work_group_##part##_logical_##operation(int x) { return work_group_##part##_##operation((int)(x != 0)) & 1; }
#define LOGICAL(operation) OF_BITS(reduce, operation) OF_BITS(scan_inclusive, operation) OF_BITS(scan_exclusive, operation)

LOGICAL(and)
LOGICAL(or)
LOGICAL(xor)
