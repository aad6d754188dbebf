package core

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/trace"
)

// recorder is nil unless BROOD_TRACE names a folder that can be written.
var recorder = sync.OnceValues(func() (*trace.Recorder, error) {
	s, _ := settings()
	if s.Trace == "" {
		return nil, nil
	}
	started, err := trace.Start(s.Trace)
	if err != nil {
		return nil, fmt.Errorf("BROOD_TRACE must be a folder that can be written: %w", err)
	}
	return started, nil
})

// tracedCompiler records each request, whether the cache or a process answers it.
type tracedCompiler struct {
	Compiler
	recorder *trace.Recorder
}

func traceCompiler(compiler Compiler) Compiler {
	if r, _ := recorder(); r != nil {
		return tracedCompiler{compiler, r}
	}
	return compiler
}

func (c tracedCompiler) Do(request *program.Request) (*program.Response, error) {
	start := device.Now()
	response, err := c.Compiler.Do(request)
	traceBuild(c.recorder, request, start, err != nil || response.Failure != program.NoFailure)
	return response, err
}

func traceBuild(recorder *trace.Recorder, request *program.Request, start time.Duration, hasFailed bool) {
	span := trace.Span{Kind: trace.Build, Name: requestName(request), Track: "builds", Start: start, End: device.Now(), Details: map[string]any{}}
	if compile := request.Compile; compile != nil {
		span.Details["source bytes"], span.Details["options"] = len(compile.Source), compile.Options
	}
	if request.InBackground {
		span.Track = "builds in the background"
	}
	if hasFailed {
		span.Name += " (failed)"
	}
	recorder.Add(span)
	recorder.Flush()
}

func requestName(request *program.Request) string {
	switch {
	case request.Generate != nil && request.Generate.Kernel == variables:
		return "generate the program's variables"
	case request.Generate != nil && request.Generate.Tier != program.Tuned:
		return "generate " + request.Generate.Tier.String() + " code for " + request.Generate.Kernel
	case request.Generate != nil:
		return "generate " + request.Generate.Kernel
	case request.Link == nil:
		return "compile"
	case request.Compile == nil:
		return "link"
	default:
		return "compile and link"
	}
}

var tracedQueues atomic.Uint64

// newTrack names a new queue's track. It is empty unless tracing is on.
func newTrack(d *Device) string {
	if r, _ := recorder(); r == nil {
		return ""
	}
	return fmt.Sprintf("queue %d on %s", tracedQueues.Add(1), d.Name)
}

// tracedWork is a command's work, with what the trace will say of it.
type tracedWork struct {
	work
	name            string
	queued, started time.Duration
}

func traceWork(w work) work {
	if l, isLaunch := w.(*launch); isLaunch {
		return &tracedWork{work: w, name: l.name, queued: device.Now()}
	}
	return &tracedWork{work: w, name: strings.ToLower(queueMethod()), queued: device.Now()}
}

func untraced(w work) work {
	if traced, ok := w.(*tracedWork); ok {
		return traced.work
	}
	return w
}

// queueMethod names the outermost method of Queue that is being called, such as Read. Asking the
// stack spares every command a name that only a trace would read.
func queueMethod() (name string) {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if _, method, found := strings.Cut(frame.Function, "/core.(*Queue)."); found {
			name = method
		} else if name != "" {
			break
		}
	}
	return name
}

func (t *tracedWork) start(e *Event) (ended bool, err error) {
	t.started = device.Now()
	return t.work.start(e)
}

// end comes before the host can learn of it, and exit.
func (t *tracedWork) end(e *Event) {
	span := trace.Span{Kind: trace.Command, Name: t.name, Track: e.queue.track, Start: t.started, End: device.Now()}
	if e.passage != nil && e.failure.Load() == nil {
		span.Start, span.End = e.profile.Started, e.profile.Completed
	} else if t.started == 0 { // it has failed at no known time
		span.Start = span.End
	}
	span.Details = map[string]any{"µs in the queue": (span.Start - t.queued).Microseconds()}
	switch w := t.work.(type) {
	case *launch:
		used := w.Range.Dimensions
		span.Details["global size"], span.Details["local size"] = w.Range.Global[:used], w.Range.Local[:used]
		span.Details["child launches"] = e.children
	case transfer:
		span.Details["bytes"] = w.size
	case *move:
		span.Details["bytes"] = w.size()
	}
	if failure := e.failure.Load(); failure != nil {
		span.Name, span.Details["error"] = span.Name+" (failed)", failure.cause.Error()
	}
	r, _ := recorder()
	r.Add(span)

	e.mu.Lock()
	isLast := len(e.dependents) == 0
	e.mu.Unlock()
	if isLast {
		r.Flush()
	}
}
