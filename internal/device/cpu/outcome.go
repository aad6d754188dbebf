package cpu

import (
	"fmt"
	"io"
	"time"

	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/device/cpu/printf"
)

// outputChunk is how much formatted text is gathered before it is written.
const outputChunk = 64 << 10

var adviceTexts = []struct {
	advice native.Advice
	text   string
}{
	{native.NoDefaultQueue, "could not enqueue a child, because the context has no default device queue; create a queue with " +
		"CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE before launching it"},
	{native.QueueWasFull, fmt.Sprintf("was refused a child launch or an event, because those pending fill all %d MiB "+
		"that device queues can use; enqueue fewer at once, and release events", native.ArenaBytes>>20)},
	{native.PrintfWasFull, fmt.Sprintf("lost output, because printf's buffer of %d MiB was full; print less in one launch", native.PrintfBytes>>20)},
}

// deliver runs on a thread that holds a seat, so whatever may block goes to another goroutine.
func (d *Device) deliver(outcome native.Outcome) {
	f := d.flights.take(outcome.Ticket)
	f.kernel.remember(f.items, (outcome.Ended-outcome.Started)*time.Duration(outcome.Seats))
	if outcome.Printed == nil && outcome.Advice == 0 {
		d.finish(f, &outcome)
		return
	}
	go func(outcome native.Outcome) {
		f.print(outcome.Printed)
		f.advise(outcome.Advice)
		d.finish(f, &outcome)
	}(outcome)
}

func (d *Device) finish(f flight, outcome *native.Outcome) {
	f.done(device.Result{Err: f.failure(outcome), Started: outcome.Started, Ended: outcome.Ended, Children: outcome.Children})
	d.flights.count.Add(-1)
}

func (f flight) failure(outcome *native.Outcome) error {
	if outcome.Failure == native.NoFailure {
		return nil
	}
	culprit := "kernel " + f.kernel.name
	switch outcome.FailedKernel {
	case f.kernel.name:
	case "":
		culprit = "a marker enqueued under " + culprit
	default:
		culprit = "child " + outcome.FailedKernel + " of " + culprit
	}
	switch outcome.Failure {
	case native.Diverged:
		id := outcome.FailedGroup
		return fmt.Errorf("%s: the items of work-group (%d, %d, %d) wait at different barriers; all items of a group must reach the same one",
			culprit, id[0], id[1], id[2])
	case native.EventFailed:
		return fmt.Errorf("%s did not run, because an event in its wait list was set to an error", culprit)
	case native.EventNeverSet:
		return fmt.Errorf("%s waits for an event that nothing can complete; call set_user_event_status on every user event in a wait list", culprit)
	default:
		return fmt.Errorf("%s: allocate the local and private memory of a work-group: %w", culprit, device.ErrOutOfMemory)
	}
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
		_ = writeRecords(f.launch.Output, records, f.kernel.program.literal)
	}
}

func writeRecords(output io.Writer, records []byte, literals printf.Strings) error {
	formats := map[uint64]*printf.Format{}
	var text []byte
	for len(records) > 0 {
		var call native.Printed
		call, records = native.NextPrinted(records)
		format := formats[call.Format]
		if format == nil {
			source, found := literals(call.Format)
			if !found {
				source = "(the format is not a string literal)\n"
			}
			format = printf.Parse(source)
			formats[call.Format] = format
		}
		if text = format.Append(text, call.Arguments, literals); len(text) >= outputChunk || len(records) == 0 {
			if _, err := output.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return nil
}
