package capi

// #include "callback.h"
import "C"

import (
	"math/bits"
	"slices"
	"unsafe"

	"brood/internal/runtime/core"
)

// A device has either no shared virtual memory or all kinds of it.
const svmCapabilities = C.CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | C.CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
	C.CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | C.CL_DEVICE_SVM_ATOMICS

func addressOf(pointer unsafe.Pointer) uint64 { return uint64(uintptr(pointer)) }

//export broodSVMAlloc
func broodSVMAlloc(context C.cl_context, flags C.cl_svm_mem_flags, size C.size_t, alignment C.cl_uint) unsafe.Pointer {
	defer answer(nil)
	c := contextOf(context)
	checkMemoryFlags(flags, kernelAccessFlags|C.CL_MEM_SVM_FINE_GRAIN_BUFFER|C.CL_MEM_SVM_ATOMICS)
	require(flags&C.CL_MEM_SVM_ATOMICS == 0 || flags&C.CL_MEM_SVM_FINE_GRAIN_BUFFER != 0, C.CL_INVALID_VALUE)
	pointer := c.allocateShared(size, alignment, nil)
	if flags&C.CL_MEM_READ_ONLY != 0 {
		c.core.ProtectShared(addressOf(pointer))
	}
	return pointer
}

func (c *clContext) allocateShared(size C.size_t, alignment C.cl_uint, label any) unsafe.Pointer {
	bytes, err := c.core.AllocateShared(uint64(size), uint64(alignment), label)
	c.check(err)
	return unsafe.Pointer(&bytes[0])
}

//export broodSVMFree
func broodSVMFree(context C.cl_context, pointer unsafe.Pointer) {
	defer answer(nil)
	contextOf(context).freeShared(pointer)
}

// freeShared has no code to give for a bad pointer, so only the context's callback hears of it.
func (c *clContext) freeShared(pointer unsafe.Pointer) {
	if pointer == nil {
		return
	}
	if err := c.core.FreeShared(addressOf(pointer)); err != nil {
		c.notify(err.Error())
	}
}

// svmKernelOf is kernelOf for a kernel that some device could give shared virtual memory.
func svmKernelOf(handle C.cl_kernel) *clKernel {
	k := kernelOf(handle)
	require(slices.ContainsFunc(k.program.context.core.Devices(), func(d *core.Device) bool { return d.SharesHostMemory }), C.CL_INVALID_OPERATION)
	return k
}

//export broodSetKernelArgSVMPointer
func broodSetKernelArgSVMPointer(handle C.cl_kernel, index C.cl_uint, pointer unsafe.Pointer) (status C.cl_int) {
	defer answer(&status)
	k := svmKernelOf(handle)
	k.program.context.check(k.core.SetShared(int(index), addressOf(pointer)))
	return
}

// A kernel can follow any pointer, so what it is told here changes nothing.
//
//export broodSetKernelExecInfo
func broodSetKernelExecInfo(handle C.cl_kernel, name C.cl_kernel_exec_info, size C.size_t, value unsafe.Pointer) (status C.cl_int) {
	defer answer(&status)
	kernelOf(handle)
	switch name {
	case C.CL_KERNEL_EXEC_INFO_SVM_PTRS, C.CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
		require(uintptr(size)%unsafe.Sizeof(value) == 0 && (value != nil || size == 0), C.CL_INVALID_VALUE)
	case C.CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, C.CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
		C.CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, C.CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
		require(size == C.sizeof_cl_bool && value != nil, C.CL_INVALID_VALUE)
		if *(*C.cl_bool)(value) == C.CL_FALSE { // any device can do without
			return
		}
	default:
		refuse(C.CL_INVALID_VALUE)
	}
	svmKernelOf(handle)
	return
}

func newSVMCommand(kind C.cl_command_type, queue C.cl_command_queue, waitCount C.cl_uint, waitList, event *C.cl_event) command {
	return newCommand(kind, queue, waitCount, waitList, event).withSVM()
}

func (c command) withSVM() command {
	require(c.queue.device.SharesHostMemory, C.CL_INVALID_OPERATION)
	return c
}

//export broodEnqueueSVMFree
func broodEnqueueSVMFree(queue C.cl_command_queue, count C.cl_uint, pointers *unsafe.Pointer, callback C.svm_free_callback, userData unsafe.Pointer,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newSVMCommand(C.CL_COMMAND_SVM_FREE, queue, waitCount, waitList, event)
	q, kept := c.queue, slices.Clone(list(pointers, count, C.CL_INVALID_VALUE))
	e, err := q.core.Call(func() {
		if callback != nil {
			C.call_svm_free(callback, queue, count, unsafe.SliceData(kept), userData)
			return
		}
		for _, pointer := range kept {
			q.context.freeShared(pointer)
		}
	}, c.after)
	if err == nil { // the callback is given the queue's handle, and needs that of its context
		q.hold(C.CL_INVALID_COMMAND_QUEUE)
		e.OnStatus(core.Complete, q.drop)
	}
	c.enqueued(e, err)
	return
}

//export broodEnqueueSVMMemcpy
func broodEnqueueSVMMemcpy(queue C.cl_command_queue, blocking C.cl_bool, to, from unsafe.Pointer, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newSVMCommand(C.CL_COMMAND_SVM_MEMCPY, queue, waitCount, waitList, event).blockingIf(blocking).copyShared(to, from, size)
	return
}

func (c command) copyShared(to, from unsafe.Pointer, size C.size_t) {
	target, source := sharedBytes(to, size), sharedBytes(from, size)
	require(max(addressOf(to), addressOf(from))-min(addressOf(to), addressOf(from)) >= uint64(size), C.CL_MEM_COPY_OVERLAP)
	c.enqueued(c.queue.core.CopyShared(target, source, c.after))
}

// sharedBytes views a range of shared virtual memory. An empty one needs no address.
func sharedBytes(pointer unsafe.Pointer, size C.size_t) []byte {
	if size == 0 {
		return nil
	}
	return hostBytes(pointer, size, C.CL_INVALID_VALUE)
}

//export broodEnqueueSVMMemFill
func broodEnqueueSVMMemFill(queue C.cl_command_queue, pointer, pattern unsafe.Pointer, patternSize, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	newSVMCommand(C.CL_COMMAND_SVM_MEMFILL, queue, waitCount, waitList, event).fillShared(pointer, pattern, patternSize, size)
	return
}

func (c command) fillShared(pointer, pattern unsafe.Pointer, patternSize, size C.size_t) {
	require(bits.TrailingZeros64(addressOf(pointer)) >= bits.TrailingZeros64(uint64(patternSize)), C.CL_INVALID_VALUE)
	c.enqueued(c.queue.core.FillShared(sharedBytes(pointer, size), hostBytes(pattern, patternSize, C.CL_INVALID_VALUE), c.after))
}

//export broodEnqueueSVMMap
func broodEnqueueSVMMap(queue C.cl_command_queue, blocking C.cl_bool, flags C.cl_map_flags, pointer unsafe.Pointer, size C.size_t,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newSVMCommand(C.CL_COMMAND_SVM_MAP, queue, waitCount, waitList, event).blockingIf(blocking)
	_, known := mapAccesses[flags]
	require(known && pointer != nil && size > 0, C.CL_INVALID_VALUE)
	c.enqueued(c.queue.core.Call(nil, c.after))
	return
}

//export broodEnqueueSVMUnmap
func broodEnqueueSVMUnmap(queue C.cl_command_queue, pointer unsafe.Pointer, waitCount C.cl_uint, waitList, event *C.cl_event) (status C.cl_int) {
	defer answer(&status)
	c := newSVMCommand(C.CL_COMMAND_SVM_UNMAP, queue, waitCount, waitList, event)
	require(pointer != nil, C.CL_INVALID_VALUE)
	c.enqueued(c.queue.core.Call(nil, c.after))
	return
}

//export broodEnqueueSVMMigrateMem
func broodEnqueueSVMMigrateMem(queue C.cl_command_queue, count C.cl_uint, pointers *unsafe.Pointer, lengths *C.size_t, flags C.cl_mem_migration_flags,
	waitCount C.cl_uint, waitList, event *C.cl_event,
) (status C.cl_int) {
	defer answer(&status)
	c := newSVMCommand(C.CL_COMMAND_SVM_MIGRATE_MEM, queue, waitCount, waitList, event)
	require(flags&^migrationFlags == 0, C.CL_INVALID_VALUE)
	given := sizes(lengths, count)
	for i, pointer := range nonEmptyList(pointers, count) {
		room := c.queue.context.core.SharedBytesFrom(addressOf(pointer))
		require(pointer != nil && (room == 0 || given == nil || given[i] <= room), C.CL_INVALID_VALUE)
	}
	c.enqueued(c.queue.core.Call(nil, c.after))
	return
}
