package capi

// #include "opencl.h"
import "C"

import (
	"cmp"
	"unsafe"

	"brood/internal/contract/imaging"
	"brood/internal/runtime/core"
)

func windowOf(origin, region *C.size_t) core.Window {
	return core.Window{Origin: triple(origin), Extent: triple(region)}
}

// hostPixels views as much of the host's memory as a window reaches.
func (m *clImage) hostPixels(w core.Window, host unsafe.Pointer, rowPitch, slicePitch C.size_t) ([]byte, core.HostPitches) {
	m.context.insist(slicePitch == 0 || m.slicePitch() != 0, C.CL_INVALID_VALUE, "the slice pitch must be 0 for a 1D or 2D image")
	pitches := core.HostPitches{Row: uint64(rowPitch), Slice: uint64(slicePitch)}
	if m.kind == C.CL_MEM_OBJECT_IMAGE1D_ARRAY {
		pitches = core.HostPitches{Row: cmp.Or(pitches.Slice, pitches.Row)}
	}
	size, err := m.core.HostBytes(w, pitches)
	m.context.check(err)
	return hostBytes(host, C.size_t(size), C.CL_INVALID_VALUE), pitches
}

//export broodEnqueueReadImage
func broodEnqueueReadImage(queue C.cl_command_queue, image C.cl_mem, blocking C.cl_bool, origin, region *C.size_t,
	rowPitch, slicePitch C.size_t, host unsafe.Pointer, waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_READ_IMAGE, queue, waitCount, waitList, event).blockingIf(blocking)
	m, w := imageOf(image), windowOf(origin, region)
	m.checkReadable()
	into, pitches := m.hostPixels(w, host, rowPitch, slicePitch)
	c.enqueued(c.queue.core.ReadImage(m.core, w, into, pitches, c.after))
	return
}

//export broodEnqueueWriteImage
func broodEnqueueWriteImage(queue C.cl_command_queue, image C.cl_mem, blocking C.cl_bool, origin, region *C.size_t,
	rowPitch, slicePitch C.size_t, host unsafe.Pointer, waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_WRITE_IMAGE, queue, waitCount, waitList, event).blockingIf(blocking)
	m, w := imageOf(image), windowOf(origin, region)
	m.checkWritable()
	from, pitches := m.hostPixels(w, host, rowPitch, slicePitch)
	c.enqueued(c.queue.core.WriteImage(m.core, w, from, pitches, c.after))
	return
}

//export broodEnqueueCopyImage
func broodEnqueueCopyImage(queue C.cl_command_queue, from, to C.cl_mem, fromOrigin, toOrigin, region *C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_COPY_IMAGE, queue, waitCount, waitList, event).copyImage(from, to, fromOrigin, toOrigin, region)
	return
}

func (c command) copyImage(from, to C.cl_mem, fromOrigin, toOrigin, region *C.size_t) {
	source, target := imageOf(from), imageOf(to)
	c.enqueued(c.queue.core.CopyImage(source.core, windowOf(fromOrigin, region), target.core, triple(toOrigin), c.after))
}

// imageApartFrom refuses a 1D image of the very buffer.
func imageApartFrom(image C.cl_mem, b *clBuffer) *core.Image {
	m := imageOf(image)
	m.context.insist(m.kind != C.CL_MEM_OBJECT_IMAGE1D_BUFFER || m.parent != &b.memory, C.CL_INVALID_MEM_OBJECT, "the image is made of that buffer")
	return m.core
}

//export broodEnqueueCopyImageToBuffer
func broodEnqueueCopyImageToBuffer(queue C.cl_command_queue, from, to C.cl_mem, origin, region *C.size_t, offset C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_COPY_IMAGE_TO_BUFFER, queue, waitCount, waitList, event).copyImageToBuffer(from, to, origin, region, offset)
	return
}

func (c command) copyImageToBuffer(from, to C.cl_mem, origin, region *C.size_t, offset C.size_t) {
	b := bufferOf(to)
	c.enqueued(c.queue.core.CopyImageToBuffer(imageApartFrom(from, b), windowOf(origin, region), b.core, uint64(offset), c.after))
}

//export broodEnqueueCopyBufferToImage
func broodEnqueueCopyBufferToImage(queue C.cl_command_queue, from, to C.cl_mem, offset C.size_t, origin, region *C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_COPY_BUFFER_TO_IMAGE, queue, waitCount, waitList, event).copyBufferToImage(from, to, offset, origin, region)
	return
}

func (c command) copyBufferToImage(from, to C.cl_mem, offset C.size_t, origin, region *C.size_t) {
	b := bufferOf(from)
	c.enqueued(c.queue.core.CopyBufferToImage(b.core, uint64(offset), imageApartFrom(to, b), windowOf(origin, region), c.after))
}

//export broodEnqueueFillImage
func broodEnqueueFillImage(queue C.cl_command_queue, image C.cl_mem, fill unsafe.Pointer, origin, region *C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_FILL_IMAGE, queue, waitCount, waitList, event).fillImage(image, fill, origin, region)
	return
}

func (c command) fillImage(image C.cl_mem, fill unsafe.Pointer, origin, region *C.size_t) {
	m := imageOf(image)
	var colour imaging.Colour
	given := bytesOf(colour[:]...)
	if m.core.Layout().Format.Order == imaging.Depth {
		given = bytesOf(colour[:1]...)
	}
	copy(given, hostBytes(fill, C.size_t(len(given)), C.CL_INVALID_VALUE))
	c.enqueued(c.queue.core.FillImage(m.core, windowOf(origin, region), colour, c.after))
}

//export broodEnqueueMapImage
func broodEnqueueMapImage(queue C.cl_command_queue, image C.cl_mem, blocking C.cl_bool, flags C.cl_map_flags, origin, region *C.size_t,
	rowPitch, slicePitch *C.size_t, waitCount C.cl_uint, waitList, event *C.cl_event, status *C.cl_int,
) unsafe.Pointer {
	defer answer(status)
	c := newCommand(C.CL_COMMAND_MAP_IMAGE, queue, waitCount, waitList, event).blockingIf(blocking)
	m := imageOf(image)
	m.context.insist(rowPitch != nil && (slicePitch != nil || m.slicePitch() == 0), C.CL_INVALID_VALUE, "a map of an image needs somewhere to put its pitches")
	view, e, err := c.queue.core.MapImage(m.core, windowOf(origin, region), m.mapAccess(flags), c.after)
	first := c.mapped(m.core.Pixels(), view, e, err)
	store(rowPitch, C.size_t(m.rowPitch))
	store(slicePitch, C.size_t(m.slicePitch()))
	return first
}
