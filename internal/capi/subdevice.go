package capi

// #include "opencl.h"
import "C"

import (
	"slices"
	"sync"
	"unsafe"

	"brood/internal/runtime/core"
)

// subDevice is a part of a device. The contexts that have it, and its own parts, keep it alive.
type subDevice struct {
	object
	clDevice
	parent *subDevice // nil for a part of a root device
}

// subDevices finds the *subDevice of a *core.Device.
var subDevices sync.Map

// asSubDevice returns nil for a root device.
func asSubDevice(d *core.Device) *subDevice {
	found, _ := subDevices.Load(d)
	part, _ := found.(*subDevice)
	return part
}

func (s *subDevice) destroy() {
	subDevices.Delete(s.core)
	if s.parent != nil {
		s.parent.drop()
	}
}

func partitioning(d *core.Device) deviceInfo {
	ways := []C.cl_device_partition_property{0}
	if d.MaxParts() > 0 {
		ways = []C.cl_device_partition_property{C.CL_DEVICE_PARTITION_EQUALLY, C.CL_DEVICE_PARTITION_BY_COUNTS}
	}
	return deviceInfo{
		C.CL_DEVICE_PARTITION_MAX_SUB_DEVICES: bytesOf(C.cl_uint(d.MaxParts())),
		C.CL_DEVICE_PARTITION_PROPERTIES:      bytesOf(ways...),
		C.CL_DEVICE_PARTITION_AFFINITY_DOMAIN: bytesOf[C.cl_device_affinity_domain](0),
		C.CL_DEVICE_PARENT_DEVICE:             bytesOf[C.cl_device_id](nil),
		C.CL_DEVICE_PARTITION_TYPE:            nil,
	}
}

//export broodCreateSubDevices
func broodCreateSubDevices(handle C.cl_device_id, properties *C.cl_device_partition_property, capacity C.cl_uint,
	parts *C.cl_device_id, count *C.cl_uint,
) (status C.cl_int) {
	defer answer(&status)
	whole := clDeviceOf(handle)
	require(properties != nil && whole.core.MaxParts() > 0, C.CL_INVALID_VALUE)
	units, copied := readPartition(properties, whole.core.ComputeUnits)
	if parts != nil {
		require(int(capacity) >= len(units), C.CL_INVALID_VALUE)
		copy(unsafe.Slice(parts, capacity), whole.publishParts(units, copied))
	}
	store(count, C.cl_uint(len(units)))
	return
}

// readPartition returns the compute units of each part, and a copy of the list for queries.
func readPartition(at *C.cl_device_partition_property, available int) (units []int, copied []C.cl_device_partition_property) {
	take := func() int {
		value := *at
		copied, at = append(copied, value), next(at)
		return int(value)
	}
	switch take() {
	case C.CL_DEVICE_PARTITION_EQUALLY:
		size := take()
		require(size > 0, C.CL_INVALID_VALUE)
		require(size <= available, C.CL_INVALID_DEVICE_PARTITION_COUNT)
		require(size < available, C.CL_DEVICE_PARTITION_FAILED)
		units = slices.Repeat([]int{size}, available/size)
	case C.CL_DEVICE_PARTITION_BY_COUNTS:
		for size := take(); size != C.CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; size = take() {
			require(size > 0 && size <= available, C.CL_INVALID_DEVICE_PARTITION_COUNT)
			units, available = append(units, size), available-size
		}
		require(len(units) > 0, C.CL_INVALID_DEVICE_PARTITION_COUNT)
	default:
		refuse(C.CL_INVALID_VALUE)
	}
	require(take() == 0, C.CL_INVALID_VALUE)
	return units, copied
}

// publishParts makes all the parts, or none.
func (d *clDevice) publishParts(units []int, properties []C.cl_device_partition_property) (made []C.cl_device_id) {
	defer func() {
		if len(made) < len(units) {
			for _, handle := range made {
				broodReleaseDevice(handle)
			}
		}
	}()
	for _, size := range units {
		made = append(made, d.publishPart(size, properties))
	}
	return made
}

func (d *clDevice) publishPart(computeUnits int, properties []C.cl_device_partition_property) C.cl_device_id {
	made, err := d.core.NewPart(computeUnits)
	require(err == nil, C.CL_OUT_OF_HOST_MEMORY)
	part := &subDevice{clDevice: *newDevice(nil, made), parent: asSubDevice(d.core)}
	part.info[C.CL_DEVICE_PARENT_DEVICE] = bytesOf(d.handle)
	part.info[C.CL_DEVICE_PARTITION_TYPE] = bytesOf(properties...)
	if part.parent != nil {
		part.parent.hold(C.CL_INVALID_DEVICE)
	}
	part.handle = C.cl_device_id(part.publish(part))
	subDevices.Store(made, part)
	return part.handle
}
