package native

/*
#include "launch.h"

static void lengthen_range(const struct brood_pool *pool, const struct brood_kernel *kernel, struct brood_range *range) {
    struct launch launch = {.kernel = kernel};
    for (int d = 0; d < 3; d++) {
        launch.global[d] = range->global[d];
        launch.local[d] = range->local[d];
    }
    lengthen_groups(pool, &launch);
    for (int d = 0; d < 3; d++)
        range->local[d] = launch.local[d];
}
*/
import "C"

import "brood/internal/device"

// GroupSize implements the method of device.GroupJoiner.
func (p Pool) GroupSize(kernel Kernel, r *device.Range) [3]uint64 {
	extent := C.struct_brood_range{global: toSizes(r.Global), local: toSizes(r.Local)}
	C.lengthen_range(p.pool, kernel.descriptor, &extent)
	return fromSizes(extent.local)
}
