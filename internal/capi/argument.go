package capi

// #include "opencl.h"
import "C"

import (
	"unsafe"

	"brood/internal/contract/program"
	"brood/internal/runtime/core"
)

func (k *clKernel) parameter(index C.cl_uint) *program.Parameter {
	parameter, err := k.core.Parameter(int(index))
	k.program.context.check(err)
	return parameter
}

//export broodSetKernelArg
func broodSetKernelArg(handle C.cl_kernel, index C.cl_uint, size C.size_t, value unsafe.Pointer) (status C.cl_int) {
	defer answer(&status)
	k := kernelOf(handle)
	k.program.context.check(k.setArgument(int(index), k.parameter(index).Kind, size, value))
	return
}

func (k *clKernel) setArgument(index int, kind program.ParameterKind, size C.size_t, value unsafe.Pointer) error {
	switch kind {
	case program.GlobalBuffer, program.ConstantBuffer:
		var buffer *core.Buffer
		if handle := handleArgument(size, value); handle != nil {
			buffer = bufferOf(C.cl_mem(handle)).core
		}
		return k.core.SetBuffer(index, buffer)
	case program.LocalBuffer:
		require(value == nil, C.CL_INVALID_ARG_VALUE)
		return k.core.SetLocal(index, uint64(size))
	case program.Pipe:
		return k.setPipe(index, pipeOf(C.cl_mem(handleArgument(size, value))))
	case program.Sampler:
		s := samplerOf(C.cl_sampler(handleArgument(size, value)))
		require(s.context == k.program.context, C.CL_INVALID_CONTEXT)
		return k.core.SetSampler(index, s.value)
	case program.Image:
		return k.setImage(index, imageOf(C.cl_mem(handleArgument(size, value))))
	case program.DeviceQueue:
		return k.core.SetQueue(index, lookUp[*deviceQueue](handleArgument(size, value), C.CL_INVALID_DEVICE_QUEUE).core)
	}
	require(value != nil, C.CL_INVALID_ARG_VALUE)
	return k.core.SetValue(index, hostBytes(value, size, C.CL_INVALID_ARG_SIZE))
}

// forbiddingFlags has the flag of the images that a parameter of some access cannot take.
var forbiddingFlags = map[program.Access]C.cl_mem_flags{program.ReadOnly: C.CL_MEM_WRITE_ONLY, program.WriteOnly: C.CL_MEM_READ_ONLY}

func (k *clKernel) setImage(index int, m *clImage) error {
	parameter := k.parameter(C.cl_uint(index))
	if m.flags&forbiddingFlags[parameter.Access] != 0 {
		k.program.context.notify("the access qualifier of " + parameter.Name + " is the opposite of the image's flags")
		refuse(C.CL_INVALID_ARG_VALUE)
	}
	return k.core.SetImage(index, m.core)
}

// handleArgument reads an argument that is a handle. No value at all is a null handle.
func handleArgument(size C.size_t, value unsafe.Pointer) unsafe.Pointer {
	require(uintptr(size) == unsafe.Sizeof(value), C.CL_INVALID_ARG_SIZE)
	if value == nil {
		return nil
	}
	return *(*unsafe.Pointer)(value)
}

//export broodGetKernelArgInfo
func broodGetKernelArgInfo(handle C.cl_kernel, index C.cl_uint, name C.cl_kernel_arg_info,
	capacity C.size_t, value unsafe.Pointer, size *C.size_t,
) (status C.cl_int) {
	defer answer(&status)
	k := kernelOf(handle)
	info := parameterInfo(k.parameter(index), name)
	if k.program.hidesParameters.Load() {
		k.program.context.notify("add -cl-kernel-arg-info to the build options to ask about a kernel's arguments")
		refuse(C.CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
	}
	reply(info, capacity, value, size)
	return
}

var (
	addressQualifiers = map[program.ParameterKind]C.cl_kernel_arg_address_qualifier{
		program.Value:          C.CL_KERNEL_ARG_ADDRESS_PRIVATE,
		program.GlobalBuffer:   C.CL_KERNEL_ARG_ADDRESS_GLOBAL,
		program.ConstantBuffer: C.CL_KERNEL_ARG_ADDRESS_CONSTANT,
		program.LocalBuffer:    C.CL_KERNEL_ARG_ADDRESS_LOCAL,
		program.Pipe:           C.CL_KERNEL_ARG_ADDRESS_GLOBAL,
		program.Image:          C.CL_KERNEL_ARG_ADDRESS_GLOBAL,
		program.Sampler:        C.CL_KERNEL_ARG_ADDRESS_PRIVATE,
		program.DeviceQueue:    C.CL_KERNEL_ARG_ADDRESS_PRIVATE,
	}
	accessQualifiers = map[program.Access]C.cl_kernel_arg_access_qualifier{
		program.NoAccess:  C.CL_KERNEL_ARG_ACCESS_NONE,
		program.ReadOnly:  C.CL_KERNEL_ARG_ACCESS_READ_ONLY,
		program.WriteOnly: C.CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
		program.ReadWrite: C.CL_KERNEL_ARG_ACCESS_READ_WRITE,
	}
)

func parameterInfo(p *program.Parameter, name C.cl_kernel_arg_info) []byte {
	switch name {
	case C.CL_KERNEL_ARG_ADDRESS_QUALIFIER:
		return bytesOf(addressQualifiers[p.Kind])
	case C.CL_KERNEL_ARG_ACCESS_QUALIFIER:
		return bytesOf(accessQualifiers[p.Access])
	case C.CL_KERNEL_ARG_TYPE_NAME:
		return text(p.TypeName)
	case C.CL_KERNEL_ARG_TYPE_QUALIFIER:
		return bytesOf(flagIf(p.Const, C.CL_KERNEL_ARG_TYPE_CONST) | flagIf(p.Restrict, C.CL_KERNEL_ARG_TYPE_RESTRICT) |
			flagIf(p.Volatile, C.CL_KERNEL_ARG_TYPE_VOLATILE) | flagIf(p.Kind == program.Pipe, C.CL_KERNEL_ARG_TYPE_PIPE))
	case C.CL_KERNEL_ARG_NAME:
		return text(p.Name)
	}
	return unknownQuery()
}
