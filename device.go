package brood

import (
	"io"
	"maps"
	"slices"
	"sync"

	"brood/internal/device"
	"brood/internal/runtime/core"
	"brood/internal/runtime/session"
)

// DeviceInfo describes a device.
type DeviceInfo struct {
	Name string
	GPU  bool
	// ComputeUnits counts a CPU's worker threads, or a GPU's multiprocessors.
	ComputeUnits int
	// MaxGroupSize is the most work-items that a work-group can have.
	MaxGroupSize int
	// MaxBufferBytes bounds one buffer, and LocalMemoryBytes the local memory of one work-group.
	MaxBufferBytes, LocalMemoryBytes int64
}

// Devices lists the devices. The first is the CPU.
func Devices() ([]DeviceInfo, error) {
	devices, err := core.Devices()
	var list []DeviceInfo
	for _, d := range devices {
		list = append(list, describe(d))
	}
	return list, err
}

func describe(d *core.Device) DeviceInfo {
	return DeviceInfo{
		Name: d.Name, GPU: d.Kind == device.GPU, ComputeUnits: d.ComputeUnits, MaxGroupSize: int(d.MaxGroupSize),
		MaxBufferBytes: int64(d.MaxAllocationBytes), LocalMemoryBytes: int64(d.LocalMemoryBytes),
	}
}

// Options are all optional. The zero value opens the CPU.
type Options struct {
	// Device is an index into the list of [Devices].
	Device int
	// Check finds the mistakes of kernels, and fails their launches with a [CheckError]. Only the CPU can.
	Check CheckLevel
	// Output receives what kernels print. The default is standard output.
	Output io.Writer
	// Notify receives, on any goroutine, advice that fails no call, such as that a kernel found the
	// device queue full, the reasons why launches failed, and deadlocks. By default those last go to
	// standard error, and the rest is dropped.
	Notify func(message string)
}

// Device is an open device. Its programs, buffers and pipes work only with each other.
type Device struct {
	session *session.Session
	queues  session.Queues

	mu sync.Mutex
	// open holds what has been made and not yet closed. It is nil once the device is closed.
	open map[releaser]struct{}
}

// releaser is an object of the core with memory outside Go's heap.
type releaser interface{ Release() }

// Open opens a device, with a default device queue for child launches.
func Open(options Options) (*Device, error) {
	wanted := core.ContextOptions{Notify: options.Notify}
	if options.Notify == nil {
		wanted.Notify = func(string) {}
		wanted.Deadlocked = func(deadlock *core.DeadlockError) { core.PrintNotice(deadlock.Error()) }
	}
	if options.Output != nil {
		wanted.Output = &serialWriter{to: options.Output}
	}
	s, err := session.Open(options.Device, options.Check, wanted)
	if err != nil {
		return nil, err
	}
	queues, err := s.NewQueues(core.QueueOptions{OutOfOrder: true})
	if err != nil {
		return nil, err
	}
	return &Device{session: s, queues: queues, open: map[releaser]struct{}{queues.Children: {}}}, nil
}

// Info describes the device.
func (d *Device) Info() DeviceInfo { return describe(d.session.Device) }

// Close closes the device, and all its programs, buffers and pipes.
func (d *Device) Close() {
	d.mu.Lock()
	objects := slices.Collect(maps.Keys(d.open))
	d.open = nil
	d.mu.Unlock()
	for _, object := range objects {
		object.Release()
	}
}

// adopt makes an object the device's to release. If the device is closed, it does so at once.
func (d *Device) adopt(object releaser) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == nil {
		object.Release()
		return closed("device")
	}
	d.open[object] = struct{}{}
	return nil
}

func (d *Device) release(object releaser) {
	d.mu.Lock()
	delete(d.open, object)
	d.mu.Unlock()
	object.Release()
}

// check returns an error, which names the object as what, unless it is open on this device.
func (d *Device) check(object releaser, owner *Device, what string) error {
	if owner != d {
		return errOtherDevice
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, isOpen := d.open[object]; !isOpen {
		return closed(what)
	}
	return nil
}

// serialWriter lets kernels print side by side to a writer that is not made for that.
type serialWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *serialWriter) Write(bytes []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(bytes)
}
