package cpu

import (
	"fmt"

	"brood/internal/device"
	"brood/internal/device/cpu/native"
)

// NewPart implements device.Divisible. A part has workers of its own, which the system places as
// it likes. None of them spins while idle, since the other cores belong to other parts.
func (d *Device) NewPart(workers int) (device.Part, error) {
	pool, ok := native.NewPool(workers, 0, d.description.MaxAllocationBytes)
	if !ok {
		return nil, fmt.Errorf("reserve stacks for %d workers: %w", workers, device.ErrOutOfMemory)
	}
	part := &Device{description: d.description, pool: pool, perfFolder: d.perfFolder, tracer: d.tracer, tiers: d.tiers, scheduler: d.scheduler}
	part.description.ComputeUnits, part.idleCheckers = workers, make(chan native.Checker, maxIdleCheckers)
	return part, nil
}
