package cpu

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/device/trace"
)

const (
	samplePeriod = 200 * time.Microsecond
	// minStageSpan and maxStageSpans bound the spans that show how busy stages are.
	minStageSpan  = time.Millisecond
	maxStageSpans = 100_000
)

// stageTracer knows the names of pipes, and how busy the launches are that wait on them.
type stageTracer struct {
	// mutex is held only briefly, since launches take it as they start and end.
	mutex     sync.Mutex
	pipeNames map[uint64]map[pipeUser]string
	// instances has, by kernel, which of the numbers are taken.
	instances map[string][]bool
	isAutorun map[string]bool
	hostClock hostClock

	// These belong to whoever collects the trace.
	windows  map[string]window
	reported map[string]time.Duration
	// credited has, by autorun stage, the reading of the host clock at its last report.
	credited map[string]time.Duration
	spans    int
}

// pipeUser is a kernel at one end of a pipe. With no name it stands for any, such as a child.
type pipeUser struct {
	kernel  string
	writing bool
}

// window is what a stage has done since the last report.
type window struct {
	kernel           tracedKernel
	start, end, busy time.Duration
}

// hostClock runs while the host has launches with pipes. An autorun kernel's share is of that time, not of its whole life.
type hostClock struct {
	launches        int
	reading, readAt time.Duration
}

// read also counts launches in or out.
func (c *hostClock) read(launches int) time.Duration {
	now := device.Now()
	if c.launches > 0 {
		c.reading += now - c.readAt
	}
	c.launches, c.readAt = c.launches+launches, now
	return c.reading
}

func newStageTracer() stageTracer {
	return stageTracer{
		pipeNames: map[uint64]map[pipeUser]string{}, instances: map[string][]bool{}, isAutorun: map[string]bool{},
		windows: map[string]window{}, reported: map[string]time.Duration{}, credited: map[string]time.Duration{},
	}
}

func (k *kernel) hasPipes() bool {
	return slices.ContainsFunc(k.parameters, func(p program.Parameter) bool { return p.Kind == program.Pipe })
}

// begin learns the names of a launch's pipes, and gives it the lowest number that no other of its kernel has.
func (s *stageTracer) begin(f flight) (instance int) {
	if !f.kernel.hasPipes() {
		return 0
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, parameter := range f.kernel.parameters {
		if parameter.Kind != program.Pipe {
			continue
		}
		if f.launch.ChannelNames != nil {
			parameter.Name = f.launch.ChannelNames[i]
		}
		address, writing := f.addressIn(parameter), parameter.Access == program.WriteOnly
		if s.pipeNames[address] == nil {
			s.pipeNames[address] = map[pipeUser]string{}
		}
		names := s.pipeNames[address]
		names[pipeUser{f.kernel.name, writing}], names[pipeUser{"", writing}] = parameter.Name, parameter.Name
	}
	if s.isAutorun[f.kernel.name] = f.launch.IsAutorun; !f.launch.IsAutorun {
		s.hostClock.read(1)
	}
	taken := s.instances[f.kernel.name]
	if instance = slices.Index(taken, false); instance < 0 {
		instance, taken = len(taken), append(taken, false)
	}
	taken[instance], s.instances[f.kernel.name] = true, taken
	return instance
}

func (s *stageTracer) end(f flight) {
	if !f.kernel.hasPipes() {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.instances[f.kernel.name][f.instance] = false
	if !f.launch.IsAutorun {
		s.hostClock.read(-1)
	}
}

func (s *stageTracer) forgetPipe(address uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.pipeNames, address)
}

func (s *stageTracer) pipeName(address uint64, user pipeUser) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return cmp.Or(s.pipeNames[address][user], s.pipeNames[address][pipeUser{"", user.writing}])
}

func (s *stageTracer) add(kernel tracedKernel, stage string, total native.Total) {
	w, isKnown := s.windows[stage]
	if !isKnown {
		w.kernel, w.start = kernel, total.Start
	}
	if w.start, w.end = min(w.start, total.Start), max(w.end, total.End); total.Activity == native.Running {
		w.busy += total.Time
	}
	s.windows[stage] = w
}

func (s *stageTracer) elapsed(stage string, w window) time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.isAutorun[w.kernel.name] {
		return w.end - w.start
	}
	before := s.credited[stage]
	s.credited[stage] = s.hostClock.read(0)
	return max(s.credited[stage]-before, w.busy)
}

// report passes on what has been added.
func (s *stageTracer) report(recorder *trace.Recorder) {
	for stage, w := range s.windows {
		w.start = min(max(w.start, s.reported[stage]), w.end) // the windows of two workers can overlap
		s.reported[stage] = max(s.reported[stage], w.end)
		total := trace.Total{Topic: trace.Topic{Kind: trace.Stage, Name: stage, Source: w.kernel.source}, Time: w.busy, Elapsed: s.elapsed(stage, w)}
		recorder.AddTotal(total)
		if total.Elapsed < minStageSpan {
			continue
		}
		if s.spans++; s.spans > maxStageSpans {
			recorder.LeaveOut(1)
			continue
		}
		recorder.AddSpan(trace.Span{Kind: trace.Stage, Name: fmt.Sprintf("%.0f%% busy", total.BusyPercent()), Track: "stage " + stage, Start: w.start, End: w.end})
	}
	clear(s.windows)
}
