package capi

// #include "opencl.h"
import "C"

import (
	"unsafe"

	"brood/internal/runtime/core"
)

func triple(first *C.size_t) [3]uint64 {
	require(first != nil, C.CL_INVALID_VALUE)
	return [3]uint64(sizes(first, 3))
}

func rectOf(origin *C.size_t, rowPitch, slicePitch C.size_t) core.Rect {
	return core.Rect{Origin: triple(origin), RowPitch: uint64(rowPitch), SlicePitch: uint64(slicePitch)}
}

// hostRectBytes views as much of the host's memory as a rectangle reaches.
func (c *clContext) hostRectBytes(host unsafe.Pointer, rect core.Rect, region core.Region) []byte {
	extent, err := rect.Extent(region)
	c.check(err)
	return hostBytes(host, C.size_t(extent), C.CL_INVALID_VALUE)
}

//export broodEnqueueReadBufferRect
func broodEnqueueReadBufferRect(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool, bufferOrigin, hostOrigin, region *C.size_t,
	bufferRowPitch, bufferSlicePitch, hostRowPitch, hostSlicePitch C.size_t, host unsafe.Pointer,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_READ_BUFFER_RECT, queue, waitCount, waitList, event).blockingIf(blocking)
	b, box := bufferOf(buffer).readable(), triple(region)
	inBuffer, inHost := rectOf(bufferOrigin, bufferRowPitch, bufferSlicePitch), rectOf(hostOrigin, hostRowPitch, hostSlicePitch)
	c.enqueued(c.queue.core.ReadRect(b, inBuffer, c.queue.context.hostRectBytes(host, inHost, box), inHost, box, c.after))
	return
}

//export broodEnqueueWriteBufferRect
func broodEnqueueWriteBufferRect(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool, bufferOrigin, hostOrigin, region *C.size_t,
	bufferRowPitch, bufferSlicePitch, hostRowPitch, hostSlicePitch C.size_t, host unsafe.Pointer,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_WRITE_BUFFER_RECT, queue, waitCount, waitList, event).blockingIf(blocking)
	b, box := bufferOf(buffer).writable(), triple(region)
	inBuffer, inHost := rectOf(bufferOrigin, bufferRowPitch, bufferSlicePitch), rectOf(hostOrigin, hostRowPitch, hostSlicePitch)
	c.enqueued(c.queue.core.WriteRect(b, inBuffer, c.queue.context.hostRectBytes(host, inHost, box), inHost, box, c.after))
	return
}

//export broodEnqueueCopyBufferRect
func broodEnqueueCopyBufferRect(queue C.cl_command_queue, from, to C.cl_mem, fromOrigin, toOrigin, region *C.size_t,
	fromRowPitch, fromSlicePitch, toRowPitch, toSlicePitch C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_COPY_BUFFER_RECT, queue, waitCount, waitList, event).copyBufferRect(from, to, fromOrigin, toOrigin, region, fromRowPitch, fromSlicePitch, toRowPitch, toSlicePitch)
	return
}

func (c command) copyBufferRect(from, to C.cl_mem, fromOrigin, toOrigin, region *C.size_t, fromRowPitch, fromSlicePitch, toRowPitch, toSlicePitch C.size_t) {
	inFrom, inTo := rectOf(fromOrigin, fromRowPitch, fromSlicePitch), rectOf(toOrigin, toRowPitch, toSlicePitch)
	c.enqueued(c.queue.core.CopyRect(bufferOf(from).core, inFrom, bufferOf(to).core, inTo, triple(region), c.after))
}
