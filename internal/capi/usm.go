package capi

// #include "opencl.h"
import "C"

import (
	"slices"
	"unsafe"

	"brood/internal/device"
)

// These are the calls of cl_intel_unified_shared_memory. Every kind of allocation is shared virtual memory.

// usmLabel is what the host can ask of an allocation, beside its range.
type usmLabel struct {
	kind   C.cl_unified_shared_memory_type_intel
	device C.cl_device_id
	flags  C.cl_mem_alloc_flags_intel
}

func unifiedMemory(d *device.Description) deviceInfo {
	if !d.SharesHostMemory {
		return nil
	}
	all := bytesOf[C.cl_bitfield](C.CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | C.CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
		C.CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL | C.CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL)
	return deviceInfo{
		C.CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:                 all,
		C.CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:               all,
		C.CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL: all,
		C.CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:  all,
		C.CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:        all,
	}
}

//export broodHostMemAllocINTEL
func broodHostMemAllocINTEL(context C.cl_context, properties *C.cl_mem_properties_intel, size C.size_t, alignment C.cl_uint, status *C.cl_int) unsafe.Pointer {
	defer answer(status)
	return contextOf(context).allocateUnified(C.CL_MEM_TYPE_HOST_INTEL, nil, properties, size, alignment)
}

//export broodDeviceMemAllocINTEL
func broodDeviceMemAllocINTEL(context C.cl_context, device C.cl_device_id, properties *C.cl_mem_properties_intel, size C.size_t, alignment C.cl_uint,
	status *C.cl_int,
) unsafe.Pointer {
	defer answer(status)
	return contextOf(context).allocateUnified(C.CL_MEM_TYPE_DEVICE_INTEL, device, properties, size, alignment)
}

//export broodSharedMemAllocINTEL
func broodSharedMemAllocINTEL(context C.cl_context, device C.cl_device_id, properties *C.cl_mem_properties_intel, size C.size_t, alignment C.cl_uint,
	status *C.cl_int,
) unsafe.Pointer {
	defer answer(status)
	return contextOf(context).allocateUnified(C.CL_MEM_TYPE_SHARED_INTEL, device, properties, size, alignment)
}

func (c *clContext) allocateUnified(kind C.cl_unified_shared_memory_type_intel, device C.cl_device_id, properties *C.cl_mem_properties_intel,
	size C.size_t, alignment C.cl_uint,
) unsafe.Pointer {
	if device != nil || kind == C.CL_MEM_TYPE_DEVICE_INTEL {
		d := deviceOf(device)
		require(slices.Contains(c.core.Devices(), d), C.CL_INVALID_DEVICE)
		c.insist(d.SharesHostMemory, C.CL_INVALID_OPERATION, "only the CPU has unified shared memory")
	}
	values, _ := readProperties(properties, C.CL_INVALID_PROPERTY, C.CL_MEM_ALLOC_FLAGS_INTEL)
	flags := values[C.CL_MEM_ALLOC_FLAGS_INTEL]
	placement := flags &^ C.CL_MEM_ALLOC_WRITE_COMBINED_INTEL
	require(placement == 0 || kind == C.CL_MEM_TYPE_SHARED_INTEL &&
		(placement == C.CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL || placement == C.CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL), C.CL_INVALID_PROPERTY)
	return c.allocateShared(size, alignment, usmLabel{kind, device, flags})
}

//export broodMemFreeINTEL
func broodMemFreeINTEL(context C.cl_context, pointer unsafe.Pointer) (status C.cl_int) {
	defer answer(&status)
	contextOf(context).freeUnified(pointer, func() {})
	return
}

// freeUnified calls wait only for a pointer that it will free.
func (c *clContext) freeUnified(pointer unsafe.Pointer, wait func()) {
	if pointer == nil {
		return
	}
	block := c.core.SharedBlockAt(addressOf(pointer))
	_, isUnified := block.Label.(usmLabel)
	c.insist(isUnified && block.Start == addressOf(pointer), C.CL_INVALID_VALUE, "the pointer is not the start of unified shared memory that the context has allocated")
	wait()
	c.check(c.core.FreeShared(block.Start))
}

// A kernel can follow any pointer, so any command may be using this one.
//
//export broodMemBlockingFreeINTEL
func broodMemBlockingFreeINTEL(context C.cl_context, pointer unsafe.Pointer) (status C.cl_int) {
	defer answer(&status)
	c := contextOf(context)
	c.freeUnified(pointer, c.core.Drain)
	return
}

//export broodGetMemAllocInfoINTEL
func broodGetMemAllocInfoINTEL(context C.cl_context, pointer unsafe.Pointer, name C.cl_mem_info_intel,
	capacity C.size_t, value unsafe.Pointer, size *C.size_t,
) (status C.cl_int) {
	defer answer(&status)
	reply(contextOf(context).unifiedInfo(pointer, name), capacity, value, size)
	return
}

func (c *clContext) unifiedInfo(pointer unsafe.Pointer, name C.cl_mem_info_intel) []byte {
	block := c.core.SharedBlockAt(addressOf(pointer))
	label, isUnified := block.Label.(usmLabel)
	if !isUnified {
		label.kind, block.Start, block.Size = C.CL_MEM_TYPE_UNKNOWN_INTEL, 0, 0
	}
	switch name {
	case C.CL_MEM_ALLOC_TYPE_INTEL:
		return bytesOf(label.kind)
	case C.CL_MEM_ALLOC_BASE_PTR_INTEL:
		return bytesOf(block.Start)
	case C.CL_MEM_ALLOC_SIZE_INTEL:
		return bytesOf(block.Size)
	case C.CL_MEM_ALLOC_DEVICE_INTEL:
		return bytesOf(label.device)
	case C.CL_MEM_ALLOC_FLAGS_INTEL:
		return bytesOf(label.flags)
	}
	return unknownQuery()
}

//export broodSetKernelArgMemPointerINTEL
func broodSetKernelArgMemPointerINTEL(handle C.cl_kernel, index C.cl_uint, pointer unsafe.Pointer) C.cl_int {
	return broodSetKernelArgSVMPointer(handle, index, pointer)
}

//export broodEnqueueMemFillINTEL
func broodEnqueueMemFillINTEL(queue C.cl_command_queue, pointer, pattern unsafe.Pointer, patternSize, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newSVMCommand(C.CL_COMMAND_MEMFILL_INTEL, queue, waitCount, waitList, event)
	require(pointer != nil, C.CL_INVALID_VALUE)
	c.fillShared(pointer, pattern, patternSize, size)
	return
}

//export broodEnqueueMemcpyINTEL
func broodEnqueueMemcpyINTEL(queue C.cl_command_queue, blocking C.cl_bool, to, from unsafe.Pointer, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newSVMCommand(C.CL_COMMAND_MEMCPY_INTEL, queue, waitCount, waitList, event).blockingIf(blocking)
	require(to != nil && from != nil, C.CL_INVALID_VALUE)
	c.copyShared(to, from, size)
	return
}

//export broodEnqueueMigrateMemINTEL
func broodEnqueueMigrateMemINTEL(queue C.cl_command_queue, pointer unsafe.Pointer, size C.size_t, flags C.cl_mem_migration_flags,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newSVMCommand(C.CL_COMMAND_MIGRATEMEM_INTEL, queue, waitCount, waitList, event)
	require(flags&^migrationFlags == 0, C.CL_INVALID_VALUE)
	c.hint(pointer, size)
	return
}

//export broodEnqueueMemAdviseINTEL
func broodEnqueueMemAdviseINTEL(queue C.cl_command_queue, pointer unsafe.Pointer, size C.size_t, _ C.cl_mem_advice_intel,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newSVMCommand(C.CL_COMMAND_MEMADVISE_INTEL, queue, waitCount, waitList, event).hint(pointer, size)
	return
}

// hint only takes its place in the queue, since all memory is where kernels need it.
func (c command) hint(pointer unsafe.Pointer, size C.size_t) {
	sharedBytes(pointer, size)
	c.enqueued(c.queue.core.Call(nil, c.after))
}
