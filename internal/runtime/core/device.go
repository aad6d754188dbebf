package core

import "brood/internal/device"

// Device is a device together with its description.
type Device struct {
	device.Description
	backend device.Device
	parent  *Device // of a sub-device
}

// NewDevice makes a device that contexts can use. Devices returns those of the platform.
func NewDevice(backend device.Device) *Device {
	return &Device{Description: backend.Describe(), backend: backend}
}

// Fault is nil unless something has made the device useless for good.
func (d *Device) Fault() error { return d.backend.Fault() }
