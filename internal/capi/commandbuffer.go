package capi

// #include "opencl.h"
import "C"

import (
	"unsafe"

	"brood/internal/runtime/core"
)

// commandBuffer is the object of cl_khr_command_buffer. It holds the queue that it was made for.
type commandBuffer struct {
	object
	core  *core.Recording
	queue *hostQueue
	// recorder is that queue with the recording's core. It has no handle.
	recorder   *hostQueue
	properties []C.cl_properties
}

func commandBufferOf(handle C.cl_command_buffer_khr) *commandBuffer {
	return lookUp[*commandBuffer](unsafe.Pointer(handle), C.CL_INVALID_COMMAND_BUFFER_KHR)
}

func (b *commandBuffer) destroy() {
	b.core.Release()
	b.queue.drop()
}

func commandBuffers() deviceInfo {
	return deviceInfo{
		C.CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR: bytesOf[C.cl_bitfield](
			C.CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR | C.CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR),
		C.CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:  bytesOf[C.cl_bitfield](0),
		C.CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR: bytesOf[C.cl_bitfield](hostQueueFlags),
	}
}

func onlyQueue(count C.cl_uint, queues *C.cl_command_queue) C.cl_command_queue {
	require(count == 1 && queues != nil, C.CL_INVALID_VALUE)
	return *queues
}

//export broodCreateCommandBufferKHR
func broodCreateCommandBufferKHR(count C.cl_uint, queues *C.cl_command_queue, properties *C.cl_command_buffer_properties_khr, status *C.cl_int) C.cl_command_buffer_khr {
	defer answer(status)
	q := hostQueueOf(onlyQueue(count, queues))
	values, copied := readProperties(properties, C.CL_INVALID_VALUE, C.CL_COMMAND_BUFFER_FLAGS_KHR)
	require(values[C.CL_COMMAND_BUFFER_FLAGS_KHR] == 0, C.CL_INVALID_VALUE) // all flags are of other extensions
	q.hold(C.CL_INVALID_COMMAND_QUEUE)
	b := &commandBuffer{core: q.core.NewRecording(), queue: q, properties: copied}
	b.recorder = &hostQueue{queue{context: q.context, device: q.device}, b.core.Queue()}
	return C.cl_command_buffer_khr(b.publish(b))
}

//export broodRetainCommandBufferKHR
func broodRetainCommandBufferKHR(handle C.cl_command_buffer_khr) (status C.cl_int) {
	defer answer(&status)
	commandBufferOf(handle).retain(C.CL_INVALID_COMMAND_BUFFER_KHR)
	return
}

//export broodReleaseCommandBufferKHR
func broodReleaseCommandBufferKHR(handle C.cl_command_buffer_khr) (status C.cl_int) {
	defer answer(&status)
	commandBufferOf(handle).release(C.CL_INVALID_COMMAND_BUFFER_KHR)
	return
}

// newRecorded is newCommand for the arguments that every clCommand call takes.
func newRecorded(handle C.cl_command_buffer_khr, queue C.cl_command_queue, properties *C.cl_properties,
	waitCount C.cl_uint, waitList, point *C.cl_sync_point_khr, mutable *C.cl_mutable_command_khr,
) command {
	b := commandBufferOf(handle)
	require(queue == nil, C.CL_INVALID_COMMAND_QUEUE)
	require(mutable == nil && (properties == nil || *properties == 0), C.CL_INVALID_VALUE)
	after := each(list(waitList, waitCount, C.CL_INVALID_SYNC_POINT_WAIT_LIST_KHR), func(earlier C.cl_sync_point_khr) *core.Event {
		e := b.core.Event(uint32(earlier))
		require(e != nil, C.CL_INVALID_SYNC_POINT_WAIT_LIST_KHR)
		return e
	})
	return command{queue: b.recorder, after: after, point: point}
}

//export broodFinalizeCommandBufferKHR
func broodFinalizeCommandBufferKHR(handle C.cl_command_buffer_khr) (status C.cl_int) {
	defer answer(&status)
	b := commandBufferOf(handle)
	b.queue.context.check(b.core.Finish())
	return
}

//export broodEnqueueCommandBufferKHR
func broodEnqueueCommandBufferKHR(count C.cl_uint, queues *C.cl_command_queue, handle C.cl_command_buffer_khr,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	b := commandBufferOf(handle)
	queue := C.cl_command_queue(b.queue.address)
	if count > 0 || queues != nil {
		queue = onlyQueue(count, queues)
	}
	c := newCommand(C.CL_COMMAND_COMMAND_BUFFER_KHR, queue, waitCount, waitList, event)
	c.enqueued(c.queue.core.Replay(b.core, c.after))
	return
}

//export broodGetCommandBufferInfoKHR
func broodGetCommandBufferInfoKHR(handle C.cl_command_buffer_khr, name C.cl_command_buffer_info_khr,
	capacity C.size_t, value unsafe.Pointer, size *C.size_t,
) (status C.cl_int) {
	defer answer(&status)
	reply(commandBufferOf(handle).info(name), capacity, value, size)
	return
}

func (b *commandBuffer) info(name C.cl_command_buffer_info_khr) []byte {
	switch name {
	case C.CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
		return bytesOf[C.cl_uint](1)
	case C.CL_COMMAND_BUFFER_QUEUES_KHR:
		return bytesOf(b.queue.address)
	case C.CL_COMMAND_BUFFER_CONTEXT_KHR:
		return bytesOf(b.queue.context.address)
	case C.CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
		return b.referenceCount()
	case C.CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
		return bytesOf(b.properties...)
	case C.CL_COMMAND_BUFFER_STATE_KHR:
		if b.core.IsDone() {
			return bytesOf[C.cl_uint](C.CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
		}
		return bytesOf[C.cl_uint](C.CL_COMMAND_BUFFER_STATE_RECORDING_KHR)
	}
	return unknownQuery()
}
