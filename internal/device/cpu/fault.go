package cpu

import (
	"fmt"

	"brood/internal/contract/program"
	"brood/internal/device/cpu/native"
)

const (
	// nullBytes is how far from null Linux maps nothing.
	nullBytes = 64 << 10
	// nearBytes is how far from a buffer an address is still described by that buffer.
	nearBytes = 16 << 20
	// nearFrameBytes is much less, since a frame may lie just past a buffer's long guard.
	nearFrameBytes = 128 << 10
)

// describeFault says what a work-group did, and where.
func (f flight) describeFault(fault native.Fault) string {
	deed := f.deed(fault)
	for _, address := range []uint64{fault.Instruction, fault.Caller} {
		if line := f.kernel.program.line(address); line != "" {
			return deed + ", at " + line
		}
	}
	if f.kernel.image.HasLines() {
		return deed
	}
	return deed + "; build with -g to see the source line"
}

func (f flight) deed(fault native.Fault) string {
	switch fault.Kind {
	case native.BadRead:
		return "read " + f.place(fault)
	case native.BadWrite:
		return "wrote " + f.place(fault)
	case native.BadAddress:
		return "used a wild or misaligned pointer"
	case native.StackOverflow:
		return "overflowed its stack"
	default:
		return "reached a trap, or code whose behaviour is undefined"
	}
}

// place describes an address by what is nearest: the group's frame, or a buffer among the launch's arguments.
func (f flight) place(fault native.Fault) string {
	address := fault.Address
	if address < nullBytes {
		return fmt.Sprintf("through a null pointer (address %#x)", address)
	}
	text, nearest := fmt.Sprintf("through a wild pointer (address %#x)", address), uint64(nearBytes)
	if distance, side := beside(address, fault.Frame, fault.FrameEnd); distance < nearFrameBytes {
		text, nearest = side+" of its local and private memory", distance
	}
	for _, parameter := range f.kernel.parameters {
		if parameter.Kind != program.GlobalBuffer && parameter.Kind != program.ConstantBuffer {
			continue
		}
		start := f.addressIn(parameter)
		size, found := buffers.sizeAt(start)
		if distance, side := beside(address, start, start+size); found && distance < nearest {
			text, nearest = fmt.Sprintf("%d bytes %s of '%s', a buffer of %d bytes", distance, side, parameter.Name, size), distance
		}
	}
	return text
}

func beside(address, start, end uint64) (distance uint64, side string) {
	if address < start {
		return start - address, "before the start"
	}
	return address - end, "past the end"
}
