package cpu

import (
	"fmt"
	"time"

	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/device/printf"
)

var adviceTexts = []struct {
	advice native.Advice
	text   string
}{
	{native.NoDefaultQueue, device.NoDefaultQueueAdvice},
	{native.QueueWasFull, device.FullQueueAdvice(native.ArenaBytes)},
	{native.PrintfWasFull, device.FullPrintfAdvice(native.PrintfBytes)},
}

// deliver runs on a thread that holds a worker slot, so whatever may block goes to another goroutine.
func (d *Device) deliver(outcome native.Outcome) {
	f := d.land(&outcome)
	if !outcome.HasWords() && !f.inspection.hasWords() {
		d.finish(f, &outcome)
		return
	}
	go func(outcome native.Outcome) {
		f.print(outcome.Printed)
		f.advise(outcome.Advice)
		d.finish(f, &outcome)
	}(outcome)
}

func (d *Device) land(outcome *native.Outcome) flight {
	f := d.flights.take(outcome.Ticket)
	if f.successor != nil {
		f.successor.End()
	}
	f.kernel.remember(f.items, (outcome.Ended-outcome.Started)*time.Duration(outcome.Slots))
	if d.tracer != nil {
		d.tracer.stages.end(f)
	}
	if f.inspection != nil {
		d.endInspection(f.inspection)
	}
	return f
}

func (d *Device) finish(f flight, outcome *native.Outcome) {
	f.done(d.result(f, outcome))
	d.flights.count.Add(-1)
}

func (d *Device) result(f flight, outcome *native.Outcome) device.Result {
	err := d.failure(f, outcome)
	if f.inspection != nil {
		err = f.inspection.conclude(err)
	}
	return device.Result{Err: err, Started: outcome.Started, Ended: outcome.Ended, Children: outcome.Children}
}

func (d *Device) failure(f flight, outcome *native.Outcome) error {
	switch outcome.Failure {
	case native.NoFailure:
		return nil
	case native.Cancelled:
		return device.ErrCancelled
	}
	culprit := "the launch" // the core names the kernel
	switch outcome.FailedKernel {
	case f.kernel.name:
	case "":
		culprit = "a marker"
	default:
		culprit = "child " + outcome.FailedKernel
	}
	group := describeGroup(outcome)
	switch outcome.Failure {
	case native.Faulted:
		return fmt.Errorf("in %s, %s %s", culprit, group, f.describeFault(outcome.Fault))
	case native.Diverged:
		return fmt.Errorf("in %s, the items of %s wait at different barriers; all items of a group must reach the same one", culprit, group)
	case native.EventFailed:
		return fmt.Errorf("%s %w", culprit, device.ErrEventFailed)
	case native.EventNeverSet:
		return fmt.Errorf("%s %w", culprit, device.ErrEventNeverSet)
	case native.ChildRefused:
		if outcome.Refusal != nil {
			return fmt.Errorf("in %s, %w", culprit, f.describeRefusal(outcome.Refusal))
		}
	}
	if outcome.FrameBytes == 0 {
		return fmt.Errorf("start %s: %w", culprit, device.ErrOutOfMemory)
	}
	return fmt.Errorf("in %s, a work-group needs %d bytes of local and private memory, and can have at most %d; use smaller groups, or a buffer: %w",
		culprit, outcome.FrameBytes, d.description.MaxAllocationBytes, device.ErrOutOfMemory)
}

// describeGroup keeps to ids that the program knows, which that of a joined group is not.
func describeGroup(outcome *native.Outcome) string {
	text := func(id [3]uint64) string { return fmt.Sprintf("(%d, %d, %d)", id[0], id[1], id[2]) }
	if outcome.LastItem == [3]uint64{} {
		return "work-group " + text(outcome.FailedGroup)
	}
	return "one of work-items " + text(outcome.FirstItem) + " to " + text(outcome.LastItem)
}

func (f flight) describeRefusal(refusal *native.Refusal) error {
	refusal.HasDefaultQueue, refusal.Line = f.launch.DefaultQueue != nil, f.kernel.program.line(refusal.Call)
	return refusal.Err(device.ChildLimits{
		GroupItems: native.MaxGroupSize, LocalBytes: native.MaxLocalBytes, LaunchBytes: native.MaxLaunchBytes, QueueBytes: native.ArenaBytes,
	})
}

func (f flight) advise(advice native.Advice) {
	for _, entry := range adviceTexts {
		if advice&entry.advice != 0 && f.launch.Notify != nil {
			f.launch.Notify("kernel " + f.kernel.name + " " + entry.text)
		}
	}
}

// print formats and frees the records. As in C, a failure to write is not the program's failure.
func (f flight) print(records []byte) {
	defer native.Free(records)
	if f.launch.Output != nil {
		_ = printf.Write(f.launch.Output, records, f.kernel.program.literal)
	}
}
