package capi

// #include "opencl.h"
import "C"

import (
	"unsafe"

	"brood/internal/contract/feature"
	"brood/internal/device"
	"brood/internal/runtime/core"
)

const sizeBytes = C.sizeof_size_t

func subGroups(d *device.Description) deviceInfo {
	var maxCount uint64
	if supports(d, feature.SubGroups) && len(d.SubGroupSizes) > 0 {
		maxCount = d.MaxGroupSize / d.SubGroupSizes[0]
	}
	return deviceInfo{
		C.CL_DEVICE_MAX_NUM_SUB_GROUPS:                     bytesOf(C.cl_uint(maxCount)),
		C.CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: boolean(maxCount > 0),
		C.CL_DEVICE_SUB_GROUP_SIZES_INTEL:                  bytesOf(d.SubGroupSizes...),
	}
}

//export broodGetKernelSubGroupInfo
func broodGetKernelSubGroupInfo(handle C.cl_kernel, device C.cl_device_id, name C.cl_kernel_sub_group_info,
	inputBytes C.size_t, input unsafe.Pointer, capacity C.size_t, value unsafe.Pointer, size *C.size_t,
) (status C.cl_int) {
	defer answer(&status)
	k := kernelOf(handle)
	group := k.groupsOn(device)
	require(group.SubGroupSize > 0, C.CL_INVALID_OPERATION)
	if name == C.CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT {
		local := group.LocalSizeFor(inputSizes(input, inputBytes, 1)[0])
		dimensions := C.size_t(maxDimensions)
		if value != nil || capacity > 0 {
			dimensions = min(max(capacity/sizeBytes, 1), dimensions)
		}
		reply(bytesOf(local[:dimensions]...), capacity, value, size)
		return
	}
	reply(k.subGroupInfo(group, name, input, inputBytes), capacity, value, size)
	return
}

//export broodGetKernelSubGroupInfoKHR
func broodGetKernelSubGroupInfoKHR(handle C.cl_kernel, device C.cl_device_id, name C.cl_kernel_sub_group_info,
	inputBytes C.size_t, input unsafe.Pointer, capacity C.size_t, value unsafe.Pointer, size *C.size_t,
) C.cl_int {
	return broodGetKernelSubGroupInfo(handle, device, name, inputBytes, input, capacity, value, size)
}

func (k *clKernel) subGroupInfo(group core.GroupInfo, name C.cl_kernel_sub_group_info, input unsafe.Pointer, inputBytes C.size_t) []byte {
	switch name {
	case C.CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
		inputSizes(input, inputBytes, maxDimensions)
		return bytesOf(group.SubGroupSize)
	case C.CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
		count, err := group.SubGroups(inputSizes(input, inputBytes, maxDimensions)...)
		k.program.context.check(err)
		return bytesOf(count)
	case C.CL_KERNEL_MAX_NUM_SUB_GROUPS:
		return bytesOf(group.MaxSubGroups())
	case C.CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
		return bytesOf(group.RequiredSubGroups)
	case C.CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
		return bytesOf(group.RequiredSubGroupSize)
	}
	return unknownQuery()
}

// inputSizes views the input of a query, which must hold from one size_t to the most.
func inputSizes(input unsafe.Pointer, bytes, maxCount C.size_t) []uint64 {
	require(input != nil && bytes > 0 && bytes%sizeBytes == 0 && bytes <= maxCount*sizeBytes, C.CL_INVALID_VALUE)
	return sizes((*C.size_t)(input), C.cl_uint(bytes/sizeBytes))
}
