package core

import (
	"fmt"

	"brood/internal/device"
)

// launch is the work of running a kernel.
type launch struct {
	device.Launch
	name  string
	event *Event
	// moves and pipes list what may be on another device of the context.
	moves []*storage
	pipes []*Pipe
}

// Launch runs a kernel with its present arguments. The event ends when all descendants have. The
// first launch of a kernel generates its code before it returns.
func (q *Queue) Launch(k *Kernel, r NDRange, after []*Event) (*Event, error) {
	if k.program.context != q.context {
		return nil, refuse(ErrInvalidContext, "the kernel is not of the queue's context")
	}
	built := k.onDevice[q.slot]
	if built == nil {
		return nil, refuse(ErrNoExecutable, "the kernel's program has not been built for the queue's device")
	}
	l := &launch{name: built.description.Name}
	var err error
	if l.Range, err = r.check(built.description, q.device); err != nil {
		return nil, err
	}
	uses, err := k.bind(l, q, built.description)
	if err != nil {
		return nil, err
	}
	if volume(l.Range.Global) == 0 {
		return q.enqueue(command{}, after)
	}

	code := &built.executable.life
	if !code.hold() {
		return nil, errKernelReleased
	}
	defer code.drop(callNow)
	if err := l.prepare(built, q.context); err != nil {
		return nil, err
	}
	if queue := q.context.defaultQueues[q.slot].Load(); queue != nil && queue.life.hold() {
		defer queue.life.drop(callNow)
		l.DefaultQueue, uses = queue.object, append(uses, &queue.life)
	}
	return q.enqueue(command{work: l, uses: append(uses, code)}, after)
}

func (l *launch) prepare(built *deviceKernel, c *Context) (err error) {
	if l.Kernel, err = built.loadFor(&l.Range); err != nil {
		return err
	}
	if volume(l.Range.Local) == 0 {
		l.Range.Local = l.Kernel.ChooseLocalSize(l.Range.Global, built.description.UniformGroups)
		return l.prepare(built, c) // the size may call for other code
	}
	if most, reason := l.Kernel.GroupLimit(); volume(l.Range.Local) > most {
		return refuse(ErrInvalidGroupSize, "a group of %s can have %d work-items, not %d: %s; use a smaller local size, or reqd_work_group_size",
			l.name, most, volume(l.Range.Local), reason)
	}
	l.Output, l.Notify = c.options.Output, c.advise
	return nil
}

func (l *launch) start(e *Event) (ended bool, err error) {
	for _, storage := range l.moves {
		if err := storage.moveTo(e.queue.slot); err != nil {
			return true, err
		}
	}
	for i, pipe := range l.pipes {
		if err := pipe.enter(e.queue.slot); err != nil {
			leaveAll(l.pipes[:i])
			return true, err
		}
	}
	l.event = e
	if quick, ok := e.queue.device.backend.(device.Quick); !ok {
		e.queue.device.backend.Start(&l.Launch, l.done)
	} else if result, ended := quick.StartHere(&l.Launch, l.done); ended {
		return true, l.conclude(result)
	}
	return false, nil
}

func leaveAll(pipes []*Pipe) {
	for _, pipe := range pipes {
		pipe.leave()
	}
}

func (l *launch) done(result device.Result) { l.event.finish(l.conclude(result)) }

func (l *launch) conclude(result device.Result) error {
	leaveAll(l.pipes)
	e := l.event
	e.children = result.Children
	if e.queue.options.Profiling {
		e.profile.Started = max(result.Started, e.profile.Submitted)
		e.profile.Ended = max(result.Ended, e.profile.Started)
	}
	if result.Err != nil {
		return fmt.Errorf("kernel %s: %w", l.name, result.Err)
	}
	return nil
}
