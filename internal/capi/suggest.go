package capi

// #include "opencl.h"
import "C"

import (
	"slices"

	"brood/internal/runtime/core"
)

//export broodGetKernelSuggestedLocalWorkSize
func broodGetKernelSuggestedLocalWorkSize(queue C.cl_command_queue, kernel C.cl_kernel, dimensions C.cl_uint, offset, global, suggested *C.size_t) (status C.cl_int) {
	defer answer(&status)
	q, k := hostQueueOf(queue), kernelOf(kernel)
	require(dimensions >= 1 && dimensions <= maxDimensions, C.CL_INVALID_WORK_DIMENSION)
	r := core.NDRange{Global: sizes(global, dimensions), Offset: sizes(offset, dimensions)}
	require(global != nil && !slices.Contains(r.Global, 0), C.CL_INVALID_GLOBAL_WORK_SIZE)
	require(suggested != nil, C.CL_INVALID_VALUE)
	local, err := q.core.LocalSize(k.core, r)
	q.context.check(err)
	copy(sizes(suggested, dimensions), local[:])
	return
}

//export broodGetKernelSuggestedLocalWorkSizeKHR
func broodGetKernelSuggestedLocalWorkSizeKHR(queue C.cl_command_queue, kernel C.cl_kernel, dimensions C.cl_uint, offset, global, suggested *C.size_t) C.cl_int {
	return broodGetKernelSuggestedLocalWorkSize(queue, kernel, dimensions, offset, global, suggested)
}
