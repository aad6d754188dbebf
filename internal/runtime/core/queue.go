package core

import (
	"slices"
	"sync"
	"sync/atomic"

	"brood/internal/device"
)

// QueueOptions are the properties of a host queue.
type QueueOptions struct {
	OutOfOrder, Profiling bool
	// isAutorun marks a program's own queue, whose launches need never end.
	isAutorun bool
}

// Queue takes commands from the host. A command starts once it may, with no need to
// flush. No method but Finish blocks on a command: wait on the event for that.
//
// A command fails if an event in its wait list does. It also fails if the queue puts it behind a
// failed command of which the host has not yet learnt, through Wait, Cause or Finish.
type Queue struct {
	id      uint64
	context *Context
	device  *Device
	slot    int
	// memoryPlace is where its commands work on buffers.
	memoryPlace int
	options     QueueOptions
	backlog     backlog
	// track is empty unless tracing is on.
	track string
	// complete is the event of all launches that ended as they were enqueued, unless they are timed.
	complete *Event
	// streams is empty unless the device is a device.Sequencer.
	streams []stream
	// recording is nil unless the queue only records its commands.
	recording *Recording

	mu sync.Mutex
	// barrier is what every new command follows. In an in-order queue, that is the last command.
	barrier *Event
	// open holds the commands since the barrier, less some that are settled.
	open []*Event
	// placed counts the commands so far.
	placed uint64
}

var queuesMade atomic.Uint64

// NewQueue makes a host queue.
func (c *Context) NewQueue(d *Device, options QueueOptions) (*Queue, error) {
	slot, err := c.slot(d)
	if err != nil {
		return nil, err
	}
	q := &Queue{id: queuesMade.Add(1), context: c, device: d, slot: slot, memoryPlace: c.placeOf(d), options: options, track: newTrack(d)}
	q.complete = q.newCompleteEvent()
	q.makeStreams()
	c.deadlocks.addQueue(q)
	return q, nil
}

// Context returns the queue's context.
func (q *Queue) Context() *Context { return q.context }

// Marker ends after the events or, given none, after all earlier commands.
func (q *Queue) Marker(after []*Event) (*Event, error) {
	return q.enqueue(command{followsAll: len(after) == 0}, after)
}

// Barrier is a marker that all later commands follow.
func (q *Queue) Barrier(after []*Event) (*Event, error) {
	return q.enqueue(command{followsAll: len(after) == 0, isBarrier: true}, after)
}

// Finish waits for all commands enqueued so far. It returns ErrCommandFailed if one of them
// failed and the host has not yet learnt of it.
func (q *Queue) Finish() (first error) {
	var room [4]*Event
	for _, e := range q.drain(room[:0]) {
		if e.isSettled() {
			continue
		}
		if err := e.Wait(); first == nil {
			first = err
		}
	}
	return first
}

// Drain waits for all commands that the host has enqueued so far. Their failures stay for it to learn of.
func (c *Context) Drain() {
	for _, q := range c.deadlocks.liveQueues() {
		if !q.options.isAutorun {
			q.drain(nil)
		}
	}
}

// drain waits for all commands enqueued so far, and appends the events that stand for them.
func (q *Queue) drain(outstanding []*Event) []*Event {
	q.mu.Lock()
	outstanding = append(outstanding, q.open...)
	if q.barrier != nil {
		outstanding = append(outstanding, q.barrier)
	}
	all := device.Awaited{Queue: q.id, Last: q.placed}
	q.mu.Unlock()
	for _, e := range outstanding {
		e.await(all)
	}
	return outstanding
}

// command is work that has been checked.
type command struct {
	work work
	// uses lists the objects that must live until the command ends. Whoever makes the command holds them, and hands that on.
	uses                  []*lifetime
	followsAll, isBarrier bool
}

// admit counts commands among the queue's.
func (q *Queue) admit(commands int, after []*Event) error {
	if i := slices.IndexFunc(after, func(earlier *Event) bool { return earlier.context != q.context }); i >= 0 {
		return refuse(ErrInvalidContext, "event %d of the wait list is not of the queue's context", i)
	}
	return q.backlog.admit(int64(commands))
}

// enqueue lets go of what the command uses if it fails.
func (q *Queue) enqueue(c command, after []*Event) (e *Event, err error) {
	if q.recording != nil {
		e, err = q.recording.record(c, after)
	} else if err = q.admit(1, after); err == nil {
		e = q.placeAlone(c, after)
		if e.unmet.Add(-1) == 0 {
			startAll([]*Event{e})
		}
	}
	if err != nil {
		dropAll(c.uses, callNow)
	}
	return e, err
}

// enqueueUsing is for objects that the caller keeps alive meanwhile, and goes on holding.
func (q *Queue) enqueueUsing(w work, uses []*lifetime, after []*Event) (*Event, error) {
	holdAll(uses)
	return q.enqueue(command{work: w, uses: uses}, after)
}

func (q *Queue) placeAlone(c command, after []*Event) *Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.place(c, after)
}

// place makes a command's event, which has one unmet dependency for the caller to meet. It needs q.mu.
func (q *Queue) place(c command, after []*Event) *Event {
	e := &Event{context: q.context, queue: q, work: c.work, held: c.uses}
	if q.streams != nil {
		e.passage = q.newPassage(c, after)
	}
	if q.track != "" && c.work != nil {
		e.work = traceWork(c.work)
	}
	if q.options.Profiling {
		e.profile.Queued = device.Now()
	}
	e.unmet.Store(1)
	for _, earlier := range after {
		e.dependOn(earlier)
		if earlier.queue != nil && !earlier.hasEnded() && (earlier.queue != q || q.options.OutOfOrder) {
			e.prerequisite.Store(earlier)
		}
	}
	q.order(e, c)
	return e
}

// order gives a command its position in the queue's order.
func (q *Queue) order(e *Event, c command) {
	q.placed++
	e.number, e.followsAll = q.placed, c.followsAll || !q.options.OutOfOrder
	e.follow(q.barrier)
	if c.followsAll {
		for _, earlier := range q.open {
			e.follow(earlier)
		}
		q.open = nil // e stands for them all
	}
	if c.isBarrier || !q.options.OutOfOrder {
		q.barrier = e
		return
	}
	if len(q.open) == cap(q.open) {
		q.open = slices.DeleteFunc(q.open, (*Event).isSettled)
		q.open = slices.Grow(q.open, len(q.open)) // so that sweeps take constant time a command
	}
	q.open = append(q.open, e)
}
