package main

import (
	"bytes"
	"errors"
	"slices"
	"time"
)

// An engine is one of the systems that are compared, with a program loaded.
type engine interface {
	// prepare puts a workload's buffers on the device, where they stay until the next one or close.
	prepare(w *workload) error
	// run launches the prepared workload, and returns when it and all its children have ended.
	run() error
	// read fetches the first buffer.
	read(into []byte) error
	close()
}

// A measurement is the median time of a workload, or why there is none.
type measurement struct {
	median time.Duration
	err    error
}

// errAbsent is wrapped by the errors that mean only that the machine lacks something.
var errAbsent = errors.New("not available")

func measureAll(open func() (engine, error), workloads []*workload, budget time.Duration) []measurement {
	e, err := open()
	results := slices.Repeat([]measurement{{err: err}}, len(workloads))
	if err != nil {
		return results
	}
	defer e.close()
	for i, w := range workloads {
		results[i].median, results[i].err = measure(e, w, budget)
	}
	return results
}

// measure checks the first run, which also warms up, and times those after it on the host's clock.
func measure(e engine, w *workload, budget time.Duration) (time.Duration, error) {
	const minRuns = 3
	if err := e.prepare(w); err != nil {
		return 0, err
	}
	got := make([]byte, len(w.want))
	if err := errors.Join(e.run(), e.read(got)); err != nil {
		return 0, err
	}
	if !bytes.Equal(got, w.want) {
		return 0, errors.New("the result is wrong")
	}
	var times []time.Duration
	for begun := time.Now(); len(times) < minRuns || time.Since(begun) < budget; {
		start := time.Now()
		if err := e.run(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
