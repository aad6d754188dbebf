package core

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"brood/internal/device"
)

// launch is the work of running a kernel.
type launch struct {
	device.Launch
	name  string
	event *Event
	// source is set for a checked launch, if its program has one.
	source *Source
	// bound is here so that it takes no memory of its own.
	bound boundArguments
	// uses lists the objects that the launch holds.
	uses []*lifetime
	// moves lists the buffers that may be on another device of the context.
	moves []bufferUse
	pipes []pipeUse
	// cancellation is nil unless something can stop the launch.
	cancellation *cancellation
	// done is for the device to call. It is made once, as it takes memory.
	done func(device.Result)
}

// launches are used again, since collecting them would cost as much as all else that a short one does.
var launches sync.Pool

func newLaunch() *launch {
	l, found := launches.Get().(*launch)
	if !found {
		l = &launch{}
		l.done = func(result device.Result) { l.event.finish(l.conclude(result)) }
	}
	return l
}

func (l *launch) recycle() {
	clear(l.uses)
	clear(l.pipes)
	*l = launch{Launch: device.Launch{Arguments: l.Arguments[:0]}, uses: l.uses[:0], pipes: l.pipes[:0], done: l.done}
	launches.Put(l)
}

// hold keeps an object alive for the launch, unless it is gone.
func (l *launch) hold(object *lifetime) bool {
	held := object.hold()
	if held {
		l.uses = append(l.uses, object)
	}
	return held
}

// Launch runs a kernel with its present arguments. The event ends when all descendants have. The
// first launch of a kernel generates its code before it returns.
func (q *Queue) Launch(k *Kernel, r NDRange, after []*Event) (*Event, error) {
	return q.launch(k, r, after, nil)
}

// LaunchUntil is Launch, but once the context has ended the launch does not start or, if the device is
// a device.Canceller, is stopped. Its Cause then wraps the context's error.
func (q *Queue) LaunchUntil(ctx context.Context, k *Kernel, r NDRange, after []*Event) (*Event, error) {
	return q.launch(k, r, after, newCancellation(ctx))
}

func (q *Queue) launch(k *Kernel, r NDRange, after []*Event, cancellation *cancellation) (*Event, error) {
	built, err := q.codeOf(k)
	if err != nil {
		return nil, err
	}
	l := newLaunch()
	if err := l.prepare(k, built, q, r); err != nil {
		dropAll(l.uses, callNow)
		return nil, err
	}
	if l.Kernel == nil {
		return q.enqueue(command{uses: l.uses}, after)
	}
	if q.recording != nil {
		return q.enqueue(command{work: l, uses: l.uses}, after)
	}
	l.cancellation = cancellation
	if e, err := q.runInstantly(l, after); e != nil || err != nil {
		return e, err
	}
	return q.enqueueLaunch(l, after)
}

func (q *Queue) enqueueLaunch(l *launch, after []*Event) (*Event, error) {
	l.claimPipes()
	e, err := q.enqueue(command{work: l, uses: l.uses}, after)
	if err != nil {
		l.releasePipes(nil)
	}
	return e, err
}

// Generate makes the code that Launch would for a range, so that the launch need not.
func (q *Queue) Generate(k *Kernel, r NDRange) error {
	built, err := q.codeOf(k)
	if err != nil {
		return err
	}
	var l launch
	if err := r.expand(&l.Range, built.description, q.device); err != nil || volume(l.Range.Global) == 0 {
		return err
	}
	if !built.executable.life.hold() {
		return errKernelReleased
	}
	defer built.executable.life.drop(callNow)
	if _, err := built.executable.loadAutorun(); err != nil {
		return err
	}
	k.mu.Lock()
	l.bound.note(k.arguments)
	k.mu.Unlock()
	return l.fit(k, built, q)
}

func (q *Queue) codeOf(k *Kernel) (*deviceKernel, error) {
	if k.program.context != q.context {
		return nil, refuse(ErrInvalidContext, "the kernel is not of the queue's context")
	}
	if built := k.onDevice[q.slot]; built != nil {
		return built, nil
	}
	return nil, refuse(ErrNoExecutable, "the kernel's program has not been built for the queue's device")
}

// prepare leaves the launch without a kernel if its range is empty.
func (l *launch) prepare(k *Kernel, built *deviceKernel, q *Queue, r NDRange) error {
	l.name = built.description.Name
	if err := r.expand(&l.Range, built.description, q.device); err != nil {
		return err
	}
	if err := k.bind(l, q, built.description); err != nil || volume(l.Range.Global) == 0 {
		return err
	}
	if !l.hold(&built.executable.life) {
		return errKernelReleased
	}
	if len(built.description.Ports) > 0 {
		if err := l.bindPorts(built, 0, q.slot); err != nil {
			return err
		}
	}
	l.connect(q)
	if err := l.fit(k, built, q); err != nil {
		return err
	}
	return built.executable.startAutorun()
}

// connect gives the launch what its context has for all.
func (l *launch) connect(q *Queue) {
	if queue := q.context.defaultQueues[q.slot].Load(); queue != nil && l.hold(&queue.life) {
		l.DefaultQueue = queue.object
	}
	l.Output, l.Notify = q.context.options.Output, q.context.adviser
}

// fit finds the code, and a local size if there is none.
func (l *launch) fit(k *Kernel, built *deviceKernel, q *Queue) error {
	l.bound.kernel, l.bound.queue = k, q
	if err := built.variants.Choose(&l.Launch, &l.bound); err != nil {
		return err
	}
	return l.checkGroupSize(built)
}

func (l *launch) checkGroupSize(built *deviceKernel) error {
	if limit, reason := l.Kernel.GroupLimit(); volume(l.Range.Local) > limit {
		return refuse(ErrInvalidGroupSize, "a group of %s can have %d work-items, not %d: %s; use a smaller local size, or reqd_work_group_size",
			built.description.Name, limit, volume(l.Range.Local), reason)
	}
	return nil
}

// enter brings what the launch uses to its device. Unless it fails, conclude must follow.
func (l *launch) enter(e *Event) error {
	if l.isCancelled() {
		return l.failure(device.Result{Err: l.cancellation.end(device.ErrCancelled)})
	}
	for i, use := range l.moves {
		if err := use.begin(); err != nil {
			endAll(l.moves[:i])
			return err
		}
	}
	for i, use := range l.pipes {
		if err := use.pipe.enter(e.queue.slot); err != nil {
			endAll(l.moves)
			leaveAll(l.pipes[:i])
			return err
		}
	}
	l.event = e
	if l.isWatched() {
		e.context.deadlocks.add(l)
	}
	return nil
}

// begin follows enter.
func (l *launch) begin(_ *Event, s device.Stream) (rest func() device.Result, err error) {
	if rest, err = s.Launch(&l.Launch); err != nil {
		return nil, l.conclude(device.Result{Err: err})
	}
	return rest, nil
}

func (l *launch) start(e *Event) (ended bool, err error) {
	if err := l.enter(e); err != nil {
		return true, err
	}
	if quick, ok := e.queue.device.backend.(device.Quick); ok {
		if result, ran := quick.RunHere(&l.Launch); ran {
			return true, l.conclude(result)
		}
	}
	l.Place = device.Place{Queue: e.queue.id, Number: e.number}
	if l.cancellation == nil {
		e.queue.device.runner.Start(&l.Launch, l.done)
	} else {
		l.cancellation.start(e.queue.device.runner, &l.Launch, l.done)
	}
	return false, nil
}

func (l *launch) isCancelled() bool { return l.cancellation != nil && l.cancellation.ctx.Err() != nil }

func (l *launch) isWatched() bool { return len(l.pipes) > 0 && l.event.queue.device.streams() }

func leaveAll(pipes []pipeUse) {
	for _, use := range pipes {
		use.pipe.leave()
	}
}

func (l *launch) conclude(result device.Result) error {
	if l.cancellation != nil {
		result.Err = l.cancellation.end(result.Err)
	}
	if l.isWatched() {
		l.event.context.deadlocks.remove(l)
	}
	endAll(l.moves)
	leaveAll(l.pipes)
	e := l.event
	e.children = result.Children
	if e.queue.options.Profiling {
		e.profile.Started = max(result.Started, e.profile.Submitted)
		e.profile.Ended = max(result.Ended, e.profile.Started)
	}
	return l.failure(result)
}

func (l *launch) failure(result device.Result) error {
	if result.Err != nil && (!l.IsAutorun || !errors.Is(result.Err, device.ErrCancelled)) {
		quoteSource(result.Err, l.source)
		return fmt.Errorf("kernel %s: %w", l.name, result.Err)
	}
	return nil
}
