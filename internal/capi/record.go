package capi

// #include "opencl.h"
import "C"

import "unsafe"

// These record the commands of cl_khr_command_buffer, by the methods that enqueue them.

//export broodCommandBarrierWithWaitListKHR
func broodCommandBarrierWithWaitListKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).barrier()
	return
}

//export broodCommandCopyBufferKHR
func broodCommandCopyBufferKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	from, to C.cl_mem, fromOffset, toOffset, size C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).copyBuffer(from, to, fromOffset, toOffset, size)
	return
}

//export broodCommandCopyBufferRectKHR
func broodCommandCopyBufferRectKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	from, to C.cl_mem, fromOrigin, toOrigin, region *C.size_t, fromRowPitch, fromSlicePitch, toRowPitch, toSlicePitch C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).copyBufferRect(from, to, fromOrigin, toOrigin, region, fromRowPitch, fromSlicePitch, toRowPitch, toSlicePitch)
	return
}

//export broodCommandCopyBufferToImageKHR
func broodCommandCopyBufferToImageKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	from, to C.cl_mem, offset C.size_t, origin, region *C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).copyBufferToImage(from, to, offset, origin, region)
	return
}

//export broodCommandCopyImageKHR
func broodCommandCopyImageKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	from, to C.cl_mem, fromOrigin, toOrigin, region *C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).copyImage(from, to, fromOrigin, toOrigin, region)
	return
}

//export broodCommandCopyImageToBufferKHR
func broodCommandCopyImageToBufferKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	from, to C.cl_mem, origin, region *C.size_t, offset C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).copyImageToBuffer(from, to, origin, region, offset)
	return
}

//export broodCommandFillBufferKHR
func broodCommandFillBufferKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	buffer C.cl_mem, pattern unsafe.Pointer, patternSize, offset, size C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).fillBuffer(buffer, pattern, patternSize, offset, size)
	return
}

//export broodCommandFillImageKHR
func broodCommandFillImageKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	image C.cl_mem, fill unsafe.Pointer, origin, region *C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).fillImage(image, fill, origin, region)
	return
}

//export broodCommandNDRangeKernelKHR
func broodCommandNDRangeKernelKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	kernel C.cl_kernel, dimensions C.cl_uint, offset, global, local *C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).launch(kernel, dimensions, offset, global, local)
	return
}

//export broodCommandSVMMemcpyKHR
func broodCommandSVMMemcpyKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	to, from unsafe.Pointer, size C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).withSVM().copyShared(to, from, size)
	return
}

//export broodCommandSVMMemFillKHR
func broodCommandSVMMemFillKHR(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	pointer, pattern unsafe.Pointer, patternSize, size C.size_t,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) (status C.cl_int) {
	defer answer(&status)
	newRecorded(handle, queue, properties, waitCount, waitList, point, mutable).withSVM().fillShared(pointer, pattern, patternSize, size)
	return
}
