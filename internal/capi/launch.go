package capi

// #include "opencl.h"
import "C"

import "brood/internal/runtime/core"

const maxDimensions = 3

var (
	noItems = [maxDimensions]uint64{}
	oneItem = []uint64{1}
)

//export broodEnqueueNDRangeKernel
func broodEnqueueNDRangeKernel(queue C.cl_command_queue, kernel C.cl_kernel, dimensions C.cl_uint, offset, global, local *C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_NDRANGE_KERNEL, queue, waitCount, waitList, event).launch(kernel, dimensions, offset, global, local)
	return
}

func (c command) launch(kernel C.cl_kernel, dimensions C.cl_uint, offset, global, local *C.size_t) {
	k := kernelOf(kernel)
	require(dimensions >= 1 && dimensions <= maxDimensions, C.CL_INVALID_WORK_DIMENSION)
	r := core.NDRange{Global: sizes(global, dimensions), Offset: sizes(offset, dimensions), Local: sizes(local, dimensions)}
	if global == nil {
		r.Global = noItems[:dimensions]
	}
	for _, size := range r.Local {
		require(size <= c.queue.device.MaxGroupSize, C.CL_INVALID_WORK_ITEM_SIZE)
	}
	c.enqueued(c.queue.core.Launch(k.core, r, c.after))
}

//export broodEnqueueTask
func broodEnqueueTask(queue C.cl_command_queue, kernel C.cl_kernel, waitCount C.cl_uint, waitList, event *C.cl_event) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_TASK, queue, waitCount, waitList, event)
	c.enqueued(c.queue.core.Launch(kernelOf(kernel).core, core.NDRange{Global: oneItem, Local: oneItem}, c.after))
	return
}
