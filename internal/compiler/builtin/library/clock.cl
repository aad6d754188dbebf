// The functions of cl_khr_kernel_clock.
#include "overload.h"
#include "scope.h"

#define CLOCK(scope, reach)                                          \
    OVERLOAD ulong clock_read_##scope(void) { return TICKS(reach); } \
    OVERLOAD uint2 clock_read_hilo_##scope(void) { return as_uint2(clock_read_##scope()); }

CLOCK(device, WITHIN_DEVICE)
CLOCK(work_group, WITHIN_GROUP)
CLOCK(sub_group, WITHIN_GROUP)
