package core

import (
	"errors"
	"runtime"
	"sync"

	"brood/internal/contract/checking"
	"brood/internal/device/cpu"
	"brood/internal/device/nvidia"
	"brood/internal/runtime/setting"
)

// Nothing here is made until it is first used, since a host may only be listing platforms.

// settings reads the environment once. A variable with a bad value keeps its default.
var settings = sync.OnceValues(setting.Load)

// CheckSettings reports the environment variables that are ignored for their bad values.
func CheckSettings() error {
	_, err := settings()
	_, traceErr := recorder()
	_, findingsErr := findingsFile()
	return errors.Join(err, traceErr, findingsErr)
}

// Devices lists the platform's devices: the CPU, and then the GPUs.
func Devices() ([]*Device, error) {
	processor, err := CPU()
	if err != nil {
		return nil, err
	}
	return append([]*Device{processor}, GPUs()...), nil
}

// CPU is the platform's first device.
func CPU() (*Device, error) {
	s, _ := settings()
	return CheckedCPU(s.Check)
}

// GPUs starts their driver, which takes long, and which a forked child then cannot use.
// The caller must not change the slice.
func GPUs() []*Device { return platformGPUs() }

// MissingGPUs says why the platform has no NVIDIA GPU, or lacks some of the machine's.
func MissingGPUs() error {
	_, err := findGPUs()
	return err
}

var findGPUs = sync.OnceValues(func() ([]*nvidia.Device, error) {
	s, _ := settings()
	if s.CUDADriver == setting.NoDriver {
		return nil, errors.New("BROOD_CUDA_DRIVER is " + setting.NoDriver)
	}
	return nvidia.Find(nvidia.Options{Driver: s.CUDADriver})
})

var platformGPUs = sync.OnceValue(func() (devices []*Device) {
	gpus, _ := findGPUs() // a machine without any is as it should be
	for _, gpu := range gpus {
		devices = append(devices, NewDevice(gpu))
	}
	return devices
})

func startCPU(level checking.Level) (*Device, error) {
	s, _ := settings()
	tracing, _ := recorder()
	if level != checking.Off || s.Check != checking.Off {
		tracing = nil // only one device can have it, and checks use the same part of the argument block
	}
	processor, err := cpu.New(cpu.Options{
		Workers: s.Workers, Lanes: s.Lanes, DefaultGroupCompiler: s.DefaultGroupCompiler, CapturesByPointer: s.CapturesByPointer,
		Tiers: s.Tiers, PerfFolder: s.PerfFolder, Recorder: tracing, Check: level,
	})
	if err != nil {
		return nil, fromDevice("starting the CPU device", err)
	}
	d := NewDevice(processor)
	makeRoomForWorkers(d.ComputeUnits)
	return d, nil
}

// makeRoomForWorkers keeps goroutines from stalling while kernels run. A worker in native code
// holds on to its share of GOMAXPROCS until Go's monitor takes it back, which can take 20 ms.
func makeRoomForWorkers(workers int) {
	const spare = 4
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), workers+spare))
}
