package device

import (
	"time"

	"golang.org/x/sys/unix"

	"brood/internal/contract/program"
	"brood/internal/host/headroom"
)

// Kind is the type of a device.
type Kind uint8

// The kinds of device.
const (
	CPU Kind = iota
	GPU
)

// Description holds what device queries report and the limits that the core enforces.
type Description struct {
	Name, Vendor string
	VendorID     uint32
	UUID         UUID
	Kind         Kind
	Target       program.Target

	ComputeUnits int
	ClockMHz     int
	HasFMA       bool

	GlobalMemoryBytes, MaxAllocationBytes uint64
	CacheBytes, CacheLineBytes            uint64
	LocalMemoryBytes                      uint64
	// SharesHostMemory is set when kernels can use any address of the host's, atomics included.
	// All such devices can use each other's Memory.
	SharesHostMemory bool
	// Alignment is that of every allocation, in bytes.
	Alignment         uint64
	MaxGroupSize      uint64
	PrintfBufferBytes uint64
	MaxParameterBytes uint64
	// MaxItemSizes bounds each dimension of a group.
	MaxItemSizes [3]uint64
	// KernelsLimitGroups is set when a kernel's GroupLimit may be less than MaxGroupSize.
	KernelsLimitGroups bool

	// SubGroupSize is that of a kernel which requires none of SubGroupSizes. Those are in ascending order.
	SubGroupSize  uint64
	SubGroupSizes []uint64

	MaxPipePacketBytes, MaxPipeReservations uint32

	PreferredQueueBytes, MaxQueueBytes uint64
	MaxQueues, MaxEvents               uint32
}

// ErrOutOfMemory is wrapped by errors that more memory would have avoided.
var ErrOutOfMemory = headroom.ErrOutOfMemory

// Now reads the clock of all profiling, which native code reads too.
func Now() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // cannot fail for this clock
	return time.Duration(now.Nano())
}
