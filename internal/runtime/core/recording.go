package core

import (
	"slices"
	"sync"
	"sync/atomic"

	"brood/internal/host/headroom"
)

// maxRecorded bounds the commands of a recording, so that a queue's backlog has room for several replays.
const maxRecorded = maxBacklog / 4

// Recording is a graph of commands that have been checked once, and that queues can replay.
type Recording struct {
	life   lifetime
	queue  *Queue
	isDone atomic.Bool

	// mu guards the rest until the recording is done. Then nothing changes.
	mu sync.Mutex
	// The first step and the last are markers. All others lie between them in the graph.
	steps []step
	// barrier and open are as in a Queue.
	barrier int
	open    []int
}

// step is a recorded command, which is never run itself. It follows the steps with these indices.
type step struct {
	command
	after []int
}

// NewRecording starts a recording for queues of the same device and context. It keeps the order that this one would.
func (q *Queue) NewRecording() *Recording {
	r := &Recording{steps: []step{{}}}
	r.queue = &Queue{context: q.context, device: q.device, slot: q.slot, memoryPlace: q.memoryPlace, options: q.options, recording: r}
	r.life.begin(func(call func(func())) {
		r.mu.Lock()
		r.isDone.Store(true)
		r.mu.Unlock()
		for i := range r.steps {
			dropAll(r.steps[i].uses, call)
		}
	})
	return r
}

// Queue returns a queue that checks its commands as any does, and then records them. It takes launches, copies, fills,
// markers and barriers. Its events only name commands, in its own wait lists and through Point.
func (r *Recording) Queue() *Queue { return r.queue }

// Point numbers an event of a recording's queue, from 1.
func (e *Event) Point() uint32 { return uint32(e.number) }

// Event is the inverse of Point. It returns nil if no command has that number.
func (r *Recording) Event(point uint32) *Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	if point == 0 || int(point) >= len(r.steps) {
		return nil
	}
	return &Event{number: uint64(point)}
}

// IsDone reports whether Finish has been called.
func (r *Recording) IsDone() bool { return r.isDone.Load() }

// Release ends the caller's use of the recording. Replays that have been enqueued go on.
func (r *Recording) Release() { r.life.release() }

var errRecordingDone = refuse(ErrInvalidOperation, "the command buffer has been finalized")

// record keeps a command, and the hold on what that uses.
func (r *Recording) record(c command, after []*Event) (*Event, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.IsDone():
		return nil, errRecordingDone
	case len(r.steps) > maxRecorded:
		return nil, refuse(ErrOutOfResources, "the command buffer has its limit of %d commands", maxRecorded)
	case len(r.steps)%backlogStep == 0:
		if err := headroom.Check(backlogStep * commandBytes); err != nil {
			return nil, err
		}
	}
	return &Event{number: uint64(r.add(c, after))}, nil
}

// add spells out the order that the queue implies. It needs r.mu.
func (r *Recording) add(c command, after []*Event) (index int) {
	index, earlier := len(r.steps), []int{r.barrier}
	for _, e := range after {
		earlier = append(earlier, int(e.number))
	}
	if c.followsAll {
		earlier, r.open = append(earlier, r.open...), nil
	}
	if c.isBarrier || !r.queue.options.OutOfOrder {
		r.barrier = index
	} else {
		r.open = append(r.open, index)
	}
	slices.Sort(earlier)
	// In a replay it orders only the recording's own commands.
	r.steps = append(r.steps, step{command{work: c.work, uses: c.uses}, slices.Compact(earlier)})
	return index
}

// Finish ends the recording, so that it can be replayed.
func (r *Recording) Finish() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.IsDone() {
		return errRecordingDone
	}
	r.add(command{followsAll: true}, nil)
	r.isDone.Store(true)
	return nil
}
