package core

import (
	"runtime"
	"slices"

	"brood/internal/device"
)

// MaxParts is the most sub-devices that the device can be cut into, and 0 if it cannot be cut.
func (d *Device) MaxParts() int {
	if _, divisible := d.backend.(device.Divisible); divisible && d.ComputeUnits > 1 {
		return d.ComputeUnits
	}
	return 0
}

// NewPart makes a sub-device with some of the compute units of a device that can be cut. Its
// workers end when the garbage collector finds it unused, since commands outlive all handles.
func (d *Device) NewPart(computeUnits int) (*Device, error) {
	if computeUnits < 1 || computeUnits > d.MaxParts() {
		return nil, refuse(ErrInvalidValue, "%s has no part of %d compute units", d.Name, computeUnits)
	}
	backend, err := d.backend.(device.Divisible).NewPart(computeUnits)
	if err != nil {
		return nil, fromDevice("making a sub-device", err)
	}
	makeRoomForWorkers(2 * d.ComputeUnits) // its own and those of its parts
	part := NewDevice(backend)
	part.parent = d
	runtime.AddCleanup(part, func(backend device.Part) { go backend.Close() }, backend)
	return part, nil
}

// isPartOf reports whether d is a sub-device, at any depth, of one of the devices.
func (d *Device) isPartOf(devices []*Device) bool {
	return d.parent != nil && (slices.Contains(devices, d.parent) || d.parent.isPartOf(devices))
}

// withHeirs adds to the devices of a build their sub-devices that have no build of their own.
// The caller holds p.mu.
func (p *Program) withHeirs(devices []*Device) []*Device {
	all := slices.Clone(devices)
	for _, d := range p.devices {
		if !p.linked && !p.builds[d].isOwn && !slices.Contains(devices, d) && d.isPartOf(devices) {
			all = append(all, d)
		}
	}
	return all
}
