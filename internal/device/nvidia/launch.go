package nvidia

import (
	"errors"

	"brood/internal/device"
	"brood/internal/device/nvidia/cuda"
	"brood/internal/device/nvidia/native"
	"brood/internal/device/printf"
	"brood/internal/host/rescue"
)

// maxRunners is how many of the host's launches the GPU is given at once.
const maxRunners = 8

// A runner takes one launch at a time through to its end.
type runner struct {
	session *session // nil until it is first used
	stream  cuda.Stream
	// report is the address of a native.Report with room for printf.
	report uint64
	// dirty is set unless the report is known to be empty.
	dirty bool
}

func idleRunners() chan *runner {
	runners := make(chan *runner, maxRunners)
	for range maxRunners {
		runners <- &runner{}
	}
	return runners
}

// Start implements device.Device.
func (d *Device) Start(launch *device.Launch, done func(device.Result)) {
	go func() {
		result := device.Result{Started: device.Now()}
		result.Ended = result.Started
		result.Err = d.run(launch, &result)
		done(result)
	}()
}

func (d *Device) run(launch *device.Launch, result *device.Result) (err error) {
	defer rescue.Into(&err)
	k, ok := launch.Kernel.(*kernel)
	if !ok || k.module.session.Device != d {
		return errors.New("the kernel was not loaded on this GPU")
	}
	if err := errors.Join(d.Fault(), k.check(launch)); err != nil {
		return err
	}
	s := k.module.session
	// The queue's memory comes first, so that a launch that waits for it holds no runner.
	var queues *queueMemory
	if k.UsesQueue {
		if queues = s.queues.Load(); queues != nil {
			queues.Lock()
			defer queues.Unlock()
		}
	}
	r := <-s.runners
	defer func() { s.runners <- r }()
	f := flight{runner: r, kernel: k, launch: launch, result: result}
	if err := f.prepare(); err != nil {
		return fromDriver("prepare a stream", err)
	}
	err = f.run(queues)
	if err != nil {
		_ = r.stream.Wait() // for what was begun before the failure, which is the one to report
	}
	if !f.reports() || d.Fault() != nil {
		return err
	}
	refusal, reportErr := f.deliverReport()
	if refusal.Code != 0 && (err == nil || errors.Is(err, device.ErrEventFailed) || errors.Is(err, device.ErrEventNeverSet)) {
		err = f.describeRefusal(refusal) // those others follow from it
	}
	return errors.Join(err, reportErr)
}

// A flight is a launch on its runner.
type flight struct {
	*runner
	kernel  *kernel
	launch  *device.Launch
	result  *device.Result
	context native.Context
}

func (f *flight) reports() bool { return f.kernel.Prints || f.kernel.UsesQueue }

func (f *flight) prepare() (err error) {
	s := f.kernel.module.session
	if f.session == nil {
		if f.stream, err = s.context.NewStream(); err != nil {
			return err
		}
		f.session, f.dirty = s, true
	}
	if f.launch.DefaultQueue != nil {
		f.context.DefaultQueue = f.launch.DefaultQueue.Address()
	}
	if !f.reports() {
		return nil
	}
	if f.report == 0 {
		if f.report, err = s.context.Allocate(uint64(native.Size[native.Report]()) + printfBytes); err != nil {
			f.report = 0
			return err
		}
	}
	if f.dirty {
		err = f.stream.Write(f.report, native.Bytes(&native.Report{Printed: native.Log{Limit: printfBytes}}))
	}
	f.context.Report, f.dirty = f.report, true
	return err
}

func (f *flight) run(queues *queueMemory) error {
	if queues != nil {
		return f.runFamily(queues)
	}
	f.result.Started = device.Now()
	defer func() { f.result.Ended = device.Now() }()
	if err := f.kernel.begin(f.stream, f.launch, f.context); err != nil {
		return err
	}
	return fromDriver("run", f.stream.Wait())
}

// deliverReport passes on what the launch and its descendants printed, and their advice. It returns
// the first refusal that they ignored.
func (f *flight) deliverReport() (native.Refusal, error) {
	var report native.Report
	if err := f.stream.Read(native.Bytes(&report), f.report); err != nil {
		return native.Refusal{}, fromDriver("read what was printed", err)
	}
	f.dirty = report != native.Report{Printed: native.Log{Limit: printfBytes}}
	if size := min(report.Printed.Bytes(), printfBytes); size > 0 && f.launch.Output != nil {
		records := make([]byte, size)
		if err := f.stream.Read(records, f.report+uint64(native.Size[native.Report]())); err != nil {
			return report.Refusal, fromDriver("read what was printed", err)
		}
		_ = printf.Write(f.launch.Output, records, f.kernel.module.literal) // as in C, not the program's failure
	}
	for _, entry := range []struct {
		advice uint64
		text   string
	}{
		{native.NoDefaultQueue, device.NoDefaultQueueAdvice},
		{native.QueueWasFull, device.FullQueueAdvice(f.session.description.MaxQueueBytes)},
		{native.PrintfWasFull, device.FullPrintfAdvice(printfBytes)},
	} {
		if report.Advice&entry.advice != 0 && f.launch.Notify != nil {
			f.launch.Notify("kernel " + f.kernel.name + " " + entry.text)
		}
	}
	return report.Refusal, nil
}

func (f *flight) describeRefusal(from native.Refusal) error {
	refusal := device.Refusal{
		Code: int(from.Code), LocalBytes: from.LocalBytes, HasDefaultQueue: f.launch.DefaultQueue != nil,
		Range: device.Range{Dimensions: int(from.Dimensions), Offset: from.Offset, Global: from.Global, Local: from.Local},
	}
	limits := device.ChildLimits{LaunchBytes: native.MaxCommandBytes, QueueBytes: f.session.description.MaxQueueBytes}
	if blocks := f.kernel.module.blocks; int(from.Block) < len(blocks) {
		block := blocks[from.Block]
		refusal.Block, limits.GroupItems, limits.LocalBytes = block.Name, uint64(block.MaxGroupSize), block.LocalRoom
	}
	return refusal.Err(limits)
}
