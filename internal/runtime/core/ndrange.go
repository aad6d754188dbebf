package core

import (
	"math"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// NDRange is the index space of a launch, with one number in each slice for each dimension.
type NDRange struct {
	// Global may contain a zero, which makes a launch that runs nothing.
	Global []uint64
	// Offset may be nil.
	Offset []uint64
	// Local may be nil, which leaves the choice to the device.
	Local []uint64
}

// expand gives the range in three dimensions. Its local size is zero if the device must choose.
func (r NDRange) expand(full *device.Range, kernel *program.Kernel, d *Device) error {
	dimensions := len(r.Global)
	*full = device.Range{Dimensions: dimensions, Global: [3]uint64{1, 1, 1}}
	if dimensions < 1 || dimensions > len(full.Global) {
		return refuse(ErrInvalidDimensions, "%d is not 1, 2 or 3", dimensions)
	}
	if r.Offset != nil && len(r.Offset) != dimensions || r.Local != nil && len(r.Local) != dimensions {
		return refuse(ErrInvalidDimensions, "the offset and the local size must have %d, like the global size", dimensions)
	}
	copy(full.Global[:], r.Global)
	copy(full.Offset[:], r.Offset)
	for i, size := range r.Global {
		if full.Offset[i] > math.MaxUint64-size {
			return refuse(ErrInvalidOffset, "offset %d plus size %d overflows", full.Offset[i], size)
		}
	}
	if volume(full.Global) > math.MaxInt64 {
		return refuse(ErrInvalidGlobalSize, "%v has more than 2^63 work-items", full.Global)
	}
	full.Local = kernel.RequiredLocalSize
	if r.Local != nil {
		full.Local = [3]uint64{1, 1, 1}
		copy(full.Local[:], r.Local)
	} else if full.Local[0] == 0 {
		if kernel.RequiredSubGroups == 0 {
			return nil
		}
		full.Local = [3]uint64{kernel.RequiredSubGroups * subGroupSize(kernel, d), 1, 1}
	}
	return checkLocalSize(full, kernel, d)
}

func checkLocalSize(r *device.Range, kernel *program.Kernel, d *Device) error {
	if required := kernel.RequiredLocalSize; required[0] != 0 && r.Local != required {
		return refuse(ErrInvalidGroupSize, "%s requires the local size %v, not %v", kernel.Name, required, r.Local)
	}
	if volume(r.Global) == 0 {
		return nil
	}
	if items := volume(r.Local); items == 0 || items > d.MaxGroupSize {
		return refuse(ErrInvalidGroupSize, "local size %v does not have between 1 and %d work-items", r.Local, d.MaxGroupSize)
	}
	if count, size := kernel.RequiredSubGroups, subGroupSize(kernel, d); count != 0 && (volume(r.Local)+size-1)/size != count {
		return refuse(ErrInvalidGroupSize, "%s requires %d sub-groups of %d work-items, and the local size is %v", kernel.Name, count, size, r.Local)
	}
	for i := range r.Dimensions {
		if r.Local[i] > d.MaxItemSizes[i] {
			return refuse(ErrInvalidItemSize, "local size %v is over the device's limit of %v", r.Local, d.MaxItemSizes)
		}
		if kernel.UniformGroups && r.Global[i]%r.Local[i] != 0 {
			return refuse(ErrInvalidGroupSize,
				"local size %d does not divide global size %d; that needs -cl-std=CL2.0 or later, without -cl-uniform-work-group-size",
				r.Local[i], r.Global[i])
		}
	}
	return nil
}

// volume multiplies the sizes, saturating.
func volume(sizes [3]uint64) uint64 {
	return multiplyAdd(multiplyAdd(sizes[0], sizes[1], 0), sizes[2], 0)
}
