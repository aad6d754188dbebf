// Package nvidia is the device that runs kernels on an NVIDIA GPU, through the CUDA driver API.
package nvidia

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"brood/internal/contract/feature"
	"brood/internal/contract/program"
	"brood/internal/contract/ptx"
	"brood/internal/device"
	"brood/internal/device/nvidia/cuda"
	"brood/internal/device/nvidia/native"
	"brood/internal/device/nvidia/transfer"
)

const (
	// The code is PTX 6.3 for sm_70, which drivers take from CUDA 10 on and compile for any later GPU.
	// shim/gpus.c has these two as well.
	oldestDriver     = 10000
	oldestCapability = 7

	warpSize           = 32
	maxParameterBytes  = ptx.MaxArgumentBytes
	maxPipePacketBytes = 64 << 10
	defaultQueueBytes  = 256 << 20
	printfBytes        = 4 << 20
)

// Target is what the compiler makes for every GPU.
func Target() program.Target {
	return program.Target{
		Architecture: ptx.Architecture, Features: []string{"ptx63"}, Language: feature.Names(),
		Lanes: warpSize, CapturesByPointer: true, Runtime: native.ABI(),
	}
}

// Options override what the devices would choose by themselves.
type Options struct {
	// Driver is the driver's library. The default is libcuda.so.1, wherever the dynamic linker finds it.
	Driver string
	// QueueBytes bounds the child launches that are pending. Zero means 256 MiB.
	QueueBytes uint64
}

// Device implements device.Device.
type Device struct {
	gpu         *cuda.Device
	description device.Description

	starting sync.Mutex
	started  atomic.Pointer[session]
}

var (
	_ device.Device    = (*Device)(nil)
	_ device.Sequencer = (*Device)(nil)
)

// Find returns the GPUs that Brood can use, which hold no resources until they are first used.
// The error says why there are none, or why some are left out.
func Find(options Options) ([]*Device, error) {
	driver, err := cuda.Open(cmp.Or(options.Driver, "libcuda.so.1"))
	switch {
	case err != nil:
		return nil, err
	case driver.Version < oldestDriver:
		return nil, fmt.Errorf("NVIDIA's driver supports CUDA %d.%d, and Brood needs %d.0 or later; update it",
			driver.Version/1000, driver.Version%1000/10, oldestDriver/1000)
	case driver.Devices == 0:
		return nil, errors.New("NVIDIA's driver finds no GPU")
	}
	var devices []*Device
	var problems []error
	for ordinal := range driver.Devices {
		switch gpu, err := driver.Device(ordinal); {
		case err != nil:
			problems = append(problems, fmt.Errorf("NVIDIA's driver cannot describe GPU %d: %w", ordinal, err))
		case gpu.Major < oldestCapability:
			problems = append(problems, fmt.Errorf("%s has compute capability %d.%d, and Brood needs %d.0 (Volta) or later",
				gpu.Name, gpu.Major, gpu.Minor, oldestCapability))
		default:
			devices = append(devices, &Device{gpu: gpu, description: describe(gpu, options)})
		}
	}
	return devices, errors.Join(problems...)
}

func describe(gpu *cuda.Device, options Options) device.Description {
	const pciVendor = 0x10de
	queueBytes := cmp.Or(options.QueueBytes, defaultQueueBytes)
	return device.Description{
		Name: gpu.Name, Vendor: "NVIDIA Corporation", VendorID: pciVendor, UUID: gpu.UUID, Kind: device.GPU, Target: Target(),

		ComputeUnits: gpu.Multiprocessors,
		ClockMHz:     gpu.ClockKHz / 1000,
		HasFMA:       true,

		GlobalMemoryBytes:  gpu.MemoryBytes,
		MaxAllocationBytes: gpu.MemoryBytes / 2,
		CacheBytes:         uint64(gpu.CacheBytes),
		CacheLineBytes:     128,
		LocalMemoryBytes:   ptx.MaxLocalBytes,
		Alignment:          128,
		MaxGroupSize:       uint64(gpu.MaxThreads),
		MaxItemSizes:       [3]uint64{uint64(gpu.MaxBlock[0]), uint64(gpu.MaxBlock[1]), uint64(gpu.MaxBlock[2])},
		KernelsLimitGroups: true,
		MaxParameterBytes:  maxParameterBytes,
		PrintfBufferBytes:  printfBytes,

		SubGroupSize:  warpSize,
		SubGroupSizes: []uint64{warpSize},

		MaxPipePacketBytes:  maxPipePacketBytes,
		MaxPipeReservations: 16,

		PreferredQueueBytes: min(16<<20, queueBytes),
		MaxQueueBytes:       queueBytes,
		MaxQueues:           256, // so that all can be arguments of one kernel
		MaxEvents:           64 << 10,
	}
}

// Describe implements device.Device.
func (d *Device) Describe() device.Description { return d.description }

// Fault implements device.Device.
func (d *Device) Fault() error {
	if s := d.started.Load(); s != nil && s.context.Fault() != nil {
		return fmt.Errorf("%s is unavailable until this process ends, after a fault: %w", d.gpu.Name, s.context.Fault())
	}
	return nil
}

// Close frees all that the device holds on the GPU, once its streams are closed. Nothing else that it made may be in use.
func (d *Device) Close() {
	if s := d.started.Swap(nil); s != nil {
		s.openStreams.Wait()
		s.engine.Close()
		s.context.Destroy()
	}
}

// session is a device that is in use.
type session struct {
	*Device
	context *cuda.Context
	engine  *transfer.Engine
	// transfers is for the variables of programs, and for emptying reports.
	transfers cuda.Stream

	streams           spares[stream]
	marks, timedMarks spares[mark]
	openStreams       sync.WaitGroup

	makingQueues sync.Mutex
	queues       atomic.Pointer[queueMemory]
}

// session starts the device if need be. After a failure it tries again.
func (d *Device) session() (*session, error) {
	if s := d.started.Load(); s != nil {
		return s, d.Fault()
	}
	d.starting.Lock()
	defer d.starting.Unlock()
	if s := d.started.Load(); s != nil {
		return s, nil
	}
	context, err := d.gpu.NewContext()
	if err != nil {
		return nil, fromDriver("start "+d.gpu.Name, err)
	}
	s := &session{Device: d, context: context, engine: transfer.New(context, d.gpu)}
	if s.transfers, err = context.NewStream(); err != nil {
		context.Destroy()
		return nil, fromDriver("start "+d.gpu.Name, err)
	}
	d.started.Store(s)
	return s, nil
}

// fromDriver says what failed, in the terms of package device. It passes nil on.
func fromDriver(action string, err error) error {
	failure, ok := errors.AsType[*cuda.Error](err)
	switch {
	case err == nil:
		return nil
	case ok && failure.Code == cuda.OutOfMemory:
		return fmt.Errorf("%s: the GPU is %w", action, device.ErrOutOfMemory)
	case ok && failure.Code == cuda.Deinitialized:
		return fmt.Errorf("%s: %w", action, device.ErrExiting)
	case ok && failure.IsFinal():
		return fmt.Errorf("%s: a fault has made the GPU unavailable until this process ends: %w", action, err)
	default:
		return fmt.Errorf("%s: %w", action, err)
	}
}
