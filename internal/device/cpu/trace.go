package cpu

import (
	"fmt"
	"sync"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/loader"
	"brood/internal/device/cpu/native"
	"brood/internal/device/trace"
)

// tracer gives names to what the native runtime records, and passes it on. A process has at most
// one, since the runtime's logs are those of all pools.
type tracer struct {
	recorder *trace.Recorder

	mutex sync.Mutex
	// kernels has them by number. Number 0 stands for the host.
	kernels       []tracedKernel
	kernelNumbers map[tracedKernel]int
	// pools numbers those by address, in the order in which they appear.
	pools  map[uint64]int
	stages stageTracer
}

// tracedKernel is a kernel or a block. Only a block has a source, which is FILE:LINE.
type tracedKernel struct{ name, source string }

// newTracer returns nil without a recorder.
func newTracer(recorder *trace.Recorder) *tracer {
	if recorder == nil {
		return nil
	}
	t := &tracer{recorder: recorder, kernels: []tracedKernel{{}}, kernelNumbers: map[tracedKernel]int{}, pools: map[uint64]int{}, stages: newStageTracer()}
	recorder.AddSource(t.collect)
	go native.SampleStages(samplePeriod)
	return t
}

// traceKernels changes the descriptors of a kernel and its blocks. The caller holds the program's lock.
func (p *loadedProgram) traceKernels(image *loader.Image) error {
	for _, descriptor := range image.Exports(kernelPrefix) {
		code, err := native.KernelAt(descriptor)
		if err != nil {
			return err
		}
		address, _ := image.Resolve(program.BlockLinePrefix + code.Name())
		source, _ := image.String(address) // empty if there is no such symbol
		release := code.Trace(p.tracer.kernelNumber(tracedKernel{code.Name(), source}))
		if release == nil {
			return device.ErrOutOfMemory
		}
		p.withdrawals = append(p.withdrawals, release)
	}
	return nil
}

func (t *tracer) kernelNumber(k tracedKernel) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.kernelNumbers[k] == 0 {
		t.kernelNumbers[k] = len(t.kernels)
		t.kernels = append(t.kernels, k)
	}
	return t.kernelNumbers[k]
}

func (t *tracer) notePipe(address uint64) {
	t.collect() // what is in the logs may be of an earlier pipe at that address
	t.stages.forgetPipe(address)
}

func (t *tracer) collect() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.recorder.LeaveOut(native.TakeTrace(t.addSpan, t.addTotal))
	t.stages.report(t.recorder)
}

// stage names a kernel, and numbers those of its launches that run beside another.
func (t *tracer) stage(subject native.Subject) string {
	if subject.Instance == 0 {
		return t.kernels[subject.Kernel].name
	}
	return fmt.Sprintf("%s #%d", t.kernels[subject.Kernel].name, subject.Instance+1)
}

func (t *tracer) stall(subject native.Subject) string {
	writing, state := subject.Activity == native.PipeFull, "empty"
	if writing {
		state = "full"
	}
	return fmt.Sprintf("'%s' is %s", t.stages.pipeName(subject.Pipe, pipeUser{t.kernels[subject.Kernel].name, writing}), state)
}

func (t *tracer) workerTrack(pool uint64, worker int) string {
	if t.pools[pool] == 0 {
		t.pools[pool] = len(t.pools) + 1
	}
	if number := t.pools[pool]; number > 1 {
		return fmt.Sprintf("worker %d of device %d", worker, number)
	}
	return fmt.Sprint("worker ", worker)
}

func (t *tracer) addSpan(s native.Span) {
	span := trace.Span{Start: s.Start, End: s.End, Details: map[string]any{"launch": s.Launch}}
	if source := t.kernels[s.Kernel].source; source != "" {
		span.Details["source"] = source
	}
	if s.Activity != native.Running {
		span.Kind, span.Name, span.Track = trace.Stall, t.stall(s.Subject), "stalls of "+t.stage(s.Subject)
		t.recorder.AddSpan(span)
		return
	}
	span.Kind, span.Name, span.Track = trace.Launch, t.kernels[s.Kernel].name, t.workerTrack(s.Pool, s.Worker)
	span.Details["items"], span.Details["depth"] = s.Items, s.Depth
	if s.Groups != 0 {
		span.Details["groups"] = s.Groups
	}
	if s.Parent != 0 {
		span.Details["parent"] = s.Parent
	}
	if s.Parent != 0 && s.IsFirst {
		span.Cause = &trace.Cause{Track: t.workerTrack(s.Pool, s.ParentWorker), Time: s.Enqueued}
	}
	t.recorder.AddSpan(span)
}

func (t *tracer) addTotal(total native.Total) {
	k := t.kernels[total.Kernel]
	topic := trace.Topic{Kind: trace.Launch, Name: k.name, Within: t.kernels[total.ParentKernel].name, Source: k.source}
	if total.Activity != native.Running {
		topic, total.Depth = trace.Topic{Kind: trace.Stall, Name: t.stall(total.Subject), Within: t.stage(total.Subject), Source: k.source}, 0
	}
	if total.IsOfStage {
		t.stages.add(k, t.stage(total.Subject), total)
	}
	t.recorder.AddTotal(trace.Total{Topic: topic, Count: total.Count, Time: total.Time, Depth: total.Depth})
}
