// Package cpu is the device that runs kernels on the host's own cores.
package cpu

import (
	"fmt"
	"os"
	"sync"

	"github.com/klauspost/cpuid/v2"

	"brood/internal/contract/checking"
	"brood/internal/contract/feature"
	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/device/trace"
	"brood/internal/device/variant"
	"brood/internal/host/affinity"
)

const (
	maxWorkers         = 4096
	maxPipePacketBytes = program.MaxPacketBytes
)

// Options override what the device would choose by itself.
type Options struct {
	// Workers is how many threads run kernels at once. Zero means one for each core that the
	// process may use.
	Workers int
	// Lanes is 4, 8 or 16, and leaves wider instructions unused. Zero means the processor's widest.
	Lanes int
	// DefaultGroupCompiler and CapturesByPointer are passed on in the program.Target.
	DefaultGroupCompiler, CapturesByPointer bool
	// Tiers counts only with the SIMD work-group compiler.
	Tiers variant.Tiers
	// Check makes all code tuned.
	Check checking.Level
	// PerfFolder is where kernels are written for a profiler to find, if it is not empty.
	PerfFolder string
	// Recorder, which one device of a process may have, gets the trace of work-groups and pipe stalls.
	Recorder *trace.Recorder
}

// Device implements device.Device.
type Device struct {
	description  device.Description
	pool         native.Pool
	flights      flights
	perfFolder   string
	tracer       *tracer // nil unless tracing is on
	tiers        variant.Tiers
	scheduler    *variant.Scheduler
	idleCheckers chan native.Checker

	startWorkers sync.Once
	workers      sync.WaitGroup
}

var (
	_ device.Device = (*Device)(nil)
	_ device.Runner = (*Device)(nil)
)

// New returns a device whose workers start with its first launch.
func New(options Options) (*Device, error) {
	if options.Workers < 0 || options.Workers > maxWorkers {
		return nil, fmt.Errorf("cannot run %d workers: choose from 1 to %d, or 0 for one on each core", options.Workers, maxWorkers)
	}
	lanes, features, err := hostArchitecture.instructionSet(cpuid.CPU.Has, options.Lanes)
	if err != nil {
		return nil, err
	}
	limits := readLimits(os.DirFS("/"))
	cores := min(affinity.Count(), limits.cores)
	workers := options.Workers
	if workers == 0 {
		workers = cores
	}
	// Idle workers leave a core to the host.
	pool, ok := native.NewPool(workers, cores-1, maxAllocationBytes(limits.memoryBytes))
	if !ok {
		return nil, fmt.Errorf("reserve stacks for %d workers: %w", workers, device.ErrOutOfMemory)
	}
	target := program.Target{
		Architecture:         hostArchitecture.name,
		Features:             features,
		Language:             feature.StreamingNames(),
		Lanes:                lanes,
		MicrocodedGathers:    cpuid.CPU.IsVendor(cpuid.AMD),
		Runtime:              native.ABI(),
		DefaultGroupCompiler: options.DefaultGroupCompiler,
		CapturesByPointer:    options.CapturesByPointer,
		Check:                options.Check,
	}
	if options.Check != checking.Off {
		options.Tiers = variant.Tuned
	}
	return &Device{
		description: describe(target, workers, limits.memoryBytes), pool: pool, perfFolder: options.PerfFolder, tracer: newTracer(options.Recorder),
		idleCheckers: make(chan native.Checker, maxIdleCheckers), tiers: options.Tiers, scheduler: variant.NewScheduler(cores),
	}, nil
}

// Describe implements device.Device.
func (d *Device) Describe() device.Description { return d.description }

// Close stops the workers and frees the device's own memory. No launch may be running.
func (d *Device) Close() {
	d.pool.Close()
	d.workers.Wait()
	d.pool.Free()
	d.freeCheckers()
}

// NewQueue implements device.Device. All queues draw on one arena of MaxQueueBytes, which the
// first of them reserves, so a queue may grow past its own size.
func (d *Device) NewQueue(_ uint64, profiling bool) (device.Object, error) {
	bytes := d.pool.NewQueue(profiling)
	if bytes == nil {
		return nil, fmt.Errorf("reserve %d bytes for device queues: %w", native.ArenaBytes, device.ErrOutOfMemory)
	}
	return &queue{bytes}, nil
}

// Fault implements device.Device. A fault in a kernel fails only its own launch.
func (d *Device) Fault() error { return nil }
