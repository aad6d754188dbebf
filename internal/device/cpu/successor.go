package cpu

import (
	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/device/variant"
)

// NewVariants implements device.Device.
func (d *Device) NewVariants(kernel *program.Kernel, builder device.Builder) device.Variants {
	var policy variant.Policy
	if !d.description.Target.DefaultGroupCompiler {
		policy = variant.Policy{Specialises: true, Tiers: d.tiers, Workers: d.description.ComputeUnits, Scheduler: d.scheduler, Changed: d.offer}
	}
	return variant.NewTable(kernel, builder, policy)
}

// codeOf prefers the successor, which may have been made while the launch waited in its queue.
func codeOf(launch *device.Launch) device.Kernel {
	if launch.Successor != nil {
		if better, _ := launch.Successor.State(); better != nil {
			return better
		}
	}
	return launch.Kernel
}

// offer tells the launches that are running in a successor's place how it stands.
func (d *Device) offer() {
	d.flights.mutex.Lock() // so that no ticket changes hands
	defer d.flights.mutex.Unlock()
	for ticket, f := range d.flights.slots {
		if f.successor == nil {
			continue
		}
		var code native.Kernel
		better, isBeingMade := f.successor.State()
		if better != nil && better != f.kernel {
			code = better.(*kernel).code
		}
		d.pool.Replace(uint64(ticket), isBeingMade, code)
	}
}
