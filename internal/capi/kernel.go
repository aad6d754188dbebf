package capi

// #include "opencl.h"
import "C"

import (
	"unsafe"

	"brood/internal/runtime/core"
)

type clKernel struct {
	object
	core    *core.Kernel
	program *clProgram
}

func kernelOf(handle C.cl_kernel) *clKernel {
	return lookUp[*clKernel](unsafe.Pointer(handle), C.CL_INVALID_KERNEL)
}

// publishKernel takes the core's result and gives it a handle.
func (p *clProgram) publishKernel(made *core.Kernel, err error) C.cl_kernel {
	p.context.check(err)
	p.hold(C.CL_INVALID_PROGRAM)
	k := &clKernel{core: made, program: p}
	return C.cl_kernel(k.publish(k))
}

func (k *clKernel) destroy() {
	k.core.Release()
	k.program.drop()
}

//export broodCreateKernel
func broodCreateKernel(program C.cl_program, name *C.char, status *C.cl_int) C.cl_kernel {
	defer answer(status)
	p := programOf(program)
	require(name != nil, C.CL_INVALID_VALUE)
	return p.publishKernel(p.core.NewKernel(C.GoString(name)))
}

//export broodCreateKernelsInProgram
func broodCreateKernelsInProgram(program C.cl_program, capacity C.cl_uint, kernels *C.cl_kernel, count *C.cl_uint) (status C.cl_int) {
	defer answer(&status)
	p := programOf(program)
	names := p.kernelNames()
	if kernels != nil {
		require(int(capacity) >= len(names), C.CL_INVALID_VALUE)
		copy(unsafe.Slice(kernels, capacity), p.publishKernels(names))
	}
	store(count, C.cl_uint(len(names)))
	return
}

// publishKernels makes all the kernels, or none.
func (p *clProgram) publishKernels(names []string) (made []C.cl_kernel) {
	defer func() {
		if len(made) < len(names) {
			for _, handle := range made {
				broodReleaseKernel(handle)
			}
		}
	}()
	for _, name := range names {
		made = append(made, p.publishKernel(p.core.NewKernel(name)))
	}
	return made
}

//export broodCloneKernel
func broodCloneKernel(handle C.cl_kernel, status *C.cl_int) C.cl_kernel {
	defer answer(status)
	k := kernelOf(handle)
	return k.program.publishKernel(k.core.Clone())
}

//export broodRetainKernel
func broodRetainKernel(handle C.cl_kernel) (status C.cl_int) {
	defer answer(&status)
	kernelOf(handle).retain(C.CL_INVALID_KERNEL)
	return
}

//export broodReleaseKernel
func broodReleaseKernel(handle C.cl_kernel) (status C.cl_int) {
	defer answer(&status)
	kernelOf(handle).release(C.CL_INVALID_KERNEL)
	return
}

//export broodGetKernelInfo
func broodGetKernelInfo(handle C.cl_kernel, name C.cl_kernel_info, capacity C.size_t, value unsafe.Pointer, size *C.size_t) (status C.cl_int) {
	defer answer(&status)
	reply(kernelOf(handle).info(name), capacity, value, size)
	return
}

func (k *clKernel) info(name C.cl_kernel_info) []byte {
	description := k.core.Description()
	switch name {
	case C.CL_KERNEL_FUNCTION_NAME:
		return text(description.Name)
	case C.CL_KERNEL_NUM_ARGS:
		return bytesOf(C.cl_uint(len(description.Parameters)))
	case C.CL_KERNEL_REFERENCE_COUNT:
		return k.referenceCount()
	case C.CL_KERNEL_CONTEXT:
		return bytesOf(k.program.context.address)
	case C.CL_KERNEL_PROGRAM:
		return bytesOf(k.program.address)
	case C.CL_KERNEL_ATTRIBUTES:
		return text(description.Attributes)
	}
	return unknownQuery()
}

//export broodGetKernelWorkGroupInfo
func broodGetKernelWorkGroupInfo(handle C.cl_kernel, device C.cl_device_id, name C.cl_kernel_work_group_info,
	capacity C.size_t, value unsafe.Pointer, size *C.size_t,
) (status C.cl_int) {
	defer answer(&status)
	reply(groupInfo(kernelOf(handle).groupsOn(device), name), capacity, value, size)
	return
}

// groupsOn takes a null device for the only one of the kernel's program.
func (k *clKernel) groupsOn(device C.cl_device_id) core.GroupInfo {
	if candidates := k.program.core.Devices(); device == nil && len(candidates) == 1 {
		device = deviceHandle(candidates[0])
	}
	group, err := k.core.GroupInfo(deviceOf(device))
	k.program.context.check(err)
	return group
}

func groupInfo(group core.GroupInfo, name C.cl_kernel_work_group_info) []byte {
	switch name {
	case C.CL_KERNEL_WORK_GROUP_SIZE:
		return bytesOf(C.size_t(group.MaxSize))
	case C.CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
		return bytesOf(group.RequiredSize[:]...)
	case C.CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
		return bytesOf(C.size_t(group.PreferredMultiple))
	case C.CL_KERNEL_LOCAL_MEM_SIZE:
		return bytesOf(C.cl_ulong(group.LocalBytes))
	case C.CL_KERNEL_PRIVATE_MEM_SIZE:
		return bytesOf(C.cl_ulong(group.PrivateBytes))
	case C.CL_KERNEL_SPILL_MEM_SIZE_INTEL: // spills are not counted apart from private memory
		return bytesOf[C.cl_ulong](0)
	}
	return unknownQuery()
}
