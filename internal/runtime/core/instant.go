package core

import (
	"slices"

	"brood/internal/device"
)

// A launch that is over sooner than it could be scheduled runs inside the call that enqueues it, if it
// has nothing to wait for. It then needs no event of its own.

// runInstantly returns nil if the launch must take the ordinary way.
func (q *Queue) runInstantly(l *launch, after []*Event) (*Event, error) {
	quick := q.quickAfter(after)
	if quick == nil || !l.mayBeInstant() {
		return nil, nil
	}
	result, ran := q.runIfIdle(quick, &l.Launch)
	if !ran {
		return nil, nil
	}
	err := l.failure(result)
	q.context.attempt(func() { dropAll(l.uses, q.context.poster) })
	l.recycle()
	switch {
	case err != nil:
		return q.enqueue(command{work: failedWork{err}}, nil)
	case q.options.Profiling:
		e := q.newCompleteEvent()
		e.profile = Profile{result.Started, result.Started, result.Started, result.Ended, result.Ended}
		return e, nil
	default:
		return q.complete, nil
	}
}

// quickAfter returns nil unless the device and a wait list allow instant launches.
func (q *Queue) quickAfter(after []*Event) device.Quick {
	quick, _ := q.device.backend.(device.Quick)
	if q.track != "" || slices.ContainsFunc(after, func(earlier *Event) bool { return earlier.Status() != Complete || earlier.context != q.context }) {
		return nil
	}
	return quick
}

func (l *launch) mayBeInstant() bool {
	return len(l.moves) == 0 && len(l.pipes) == 0 && !l.isCancelled()
}

// isIdle reports whether a new command would have nothing to follow. It needs q.mu.
func (q *Queue) isIdle() bool { return q.barrier == nil || q.barrier.isSettled() }

// runIfIdle keeps the commands of other threads out meanwhile.
func (q *Queue) runIfIdle(quick device.Quick, launch *device.Launch) (result device.Result, ran bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.isIdle() {
		return result, false
	}
	return quick.RunHere(launch)
}

func (q *Queue) newCompleteEvent() *Event {
	e := &Event{context: q.context, queue: q}
	e.status.Store(int32(Complete))
	return e
}

// failedWork gives a failure its place in the queue.
type failedWork struct{ cause error }

func (f failedWork) start(*Event) (ended bool, err error) { return true, f.cause }
