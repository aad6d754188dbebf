package capi

// #include "opencl.h"
import "C"

import (
	"slices"
	"unsafe"

	"brood/internal/core"
	"brood/internal/device"
)

// rootDevice is a device under the handle that the shim lists it by. It is never released.
type rootDevice struct {
	handle C.cl_device_id
	core   *core.Device
	info   deviceInfo
}

func newRootDevice(handle C.cl_device_id, d *core.Device) *rootDevice {
	return &rootDevice{handle, d, describeDevice(&d.Description)}
}

func findDevice(matches func(*rootDevice) bool) *rootDevice {
	index := slices.IndexFunc(devices, matches)
	require(index >= 0, C.CL_INVALID_DEVICE)
	return devices[index]
}

func rootDeviceOf(handle C.cl_device_id) *rootDevice {
	return findDevice(func(d *rootDevice) bool { return d.handle == handle })
}

func deviceOf(handle C.cl_device_id) *core.Device { return rootDeviceOf(handle).core }

func deviceHandle(wanted *core.Device) C.cl_device_id {
	return findDevice(func(d *rootDevice) bool { return d.core == wanted }).handle
}

//export broodGetDeviceInfo
func broodGetDeviceInfo(handle C.cl_device_id, name C.cl_device_info, capacity C.size_t, value unsafe.Pointer, size *C.size_t) (status C.cl_int) {
	defer answer(&status)
	bytes, known := rootDeviceOf(handle).info[name]
	require(known, C.CL_INVALID_VALUE)
	if name == C.CL_DEVICE_AVAILABLE {
		bytes = boolean(deviceOf(handle).Fault() == nil)
	}
	reply(bytes, capacity, value, size)
	return
}

//export broodRetainDevice
func broodRetainDevice(handle C.cl_device_id) (status C.cl_int) {
	defer answer(&status)
	deviceOf(handle)
	return
}

//export broodReleaseDevice
func broodReleaseDevice(handle C.cl_device_id) C.cl_int { return broodRetainDevice(handle) }

//export broodGetDeviceAndHostTimer
func broodGetDeviceAndHostTimer(handle C.cl_device_id, deviceTime, hostTime *C.cl_ulong) (status C.cl_int) {
	defer answer(&status)
	deviceOf(handle)
	require(deviceTime != nil && hostTime != nil, C.CL_INVALID_VALUE)
	*hostTime = C.cl_ulong(device.Now())
	*deviceTime = *hostTime
	return
}

//export broodGetHostTimer
func broodGetHostTimer(handle C.cl_device_id, hostTime *C.cl_ulong) C.cl_int {
	return broodGetDeviceAndHostTimer(handle, hostTime, hostTime)
}
