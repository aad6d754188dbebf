package core

import (
	"sync"
	"sync/atomic"
	"time"
)

// Status is how far a command has come.
type Status int32

// The statuses, in the order in which a command takes them. It ends as one of the last two.
const (
	Queued Status = iota
	Submitted
	Running
	Complete
	Failed
)

// Profile holds the times of a command on the clock of device.Now. Completed includes the
// descendants of a launch, and Ended does not.
type Profile struct {
	Queued, Submitted, Started, Ended, Completed time.Duration
}

// Event follows a command, or stands for something that the user will signal.
type Event struct {
	context *Context
	queue   *Queue // nil for a user event
	status  atomic.Int32
	// followsAll is set if it follows all commands of its queue that have a lower number.
	followsAll bool
	number     uint64
	// prerequisite is the last unfinished command of its wait list that the queue does not put before it anyway.
	prerequisite atomic.Pointer[Event]

	// unmet counts the events that the command still waits for.
	unmet   atomic.Int32
	failure atomic.Pointer[failure]
	work    work        // nil for a marker
	held    []*lifetime // what the command uses
	passage *passage    // nil unless it goes through a stream
	opener  *Event      // nil unless it ends a replay that is timed

	// These are written before the event ends, and read after.
	profile  Profile
	children uint64

	mu         sync.Mutex
	dependents []*Event
	callbacks  []statusCallback
	ended      chan struct{} // made by the first waiter that sleeps
}

// failure is shared by a command that failed and all that failed because of it.
type failure struct {
	cause error
	// seen is set once the host knows. Until then a queue fails its later commands too, so that
	// nobody reads the results of a failed launch unawares.
	seen atomic.Bool
}

func (f *failure) causeIfAny() error {
	if f == nil {
		return nil
	}
	return f.cause
}

type statusCallback struct {
	status Status
	call   func()
}

// NewUserEvent returns an event that stays Submitted until Resolve.
func (c *Context) NewUserEvent() *Event {
	e := &Event{context: c}
	e.status.Store(int32(Submitted))
	e.unmet.Store(1)
	return e
}

// Resolve ends a user event: it completes with a nil cause, and fails with any other.
func (e *Event) Resolve(cause error) error {
	if e.queue != nil {
		return refuse(ErrInvalidEvent, "only the status of a user event can be set")
	}
	if !e.unmet.CompareAndSwap(1, 0) {
		return refuse(ErrInvalidOperation, "the status of a user event can be set only once")
	}
	if cause != nil {
		known := &failure{cause: cause}
		known.seen.Store(true)
		e.failure.Store(known)
	}
	e.finish(nil)
	return nil
}

// Status tells how far the command is known to have come.
func (e *Event) Status() Status { return Status(e.status.Load()) }

func (e *Event) hasEnded() bool { return e.Status() >= Complete }

// Cause is nil unless the event has failed. Then it is the error of the first failure that the
// command depended on, or its own: a device's error, or what was given to Resolve.
func (e *Event) Cause() error {
	if e.Status() != Failed {
		return nil
	}
	failure := e.failure.Load()
	failure.seen.Store(true)
	return failure.cause
}

// Children counts the descendants that a launch has run. It is zero until the event ends.
func (e *Event) Children() uint64 {
	if !e.hasEnded() {
		return 0
	}
	return e.children
}

// Profile returns the times of a complete command from a queue with profiling.
func (e *Event) Profile() (Profile, error) {
	if e.queue == nil || !e.queue.options.Profiling {
		return Profile{}, refuse(ErrNoProfile, "the event is not from a queue with profiling")
	}
	if e.Status() != Complete {
		return Profile{}, refuse(ErrNoProfile, "the command is not complete")
	}
	profile := e.profile
	if first := e.opener; first != nil {
		profile.Queued, profile.Submitted, profile.Started = first.profile.Queued, first.profile.Submitted, first.profile.Started
	}
	return profile, nil
}

// OnStatus calls back once the event has reached or passed a status; a failure passes them all.
// If it already has, the call is made at once. Otherwise it comes from another goroutine.
func (e *Event) OnStatus(status Status, callback func()) {
	status = min(status, Complete)
	e.mu.Lock()
	reached := e.Status() >= status
	if !reached {
		e.callbacks = append(e.callbacks, statusCallback{status, callback})
	}
	isInStream := e.isInStream()
	e.mu.Unlock()
	if reached {
		callback()
	} else if isInStream {
		e.passage.await(urgentNeed)
	} else {
		e.context.resumeOthers(nil)
	}
}

// Wait returns when the event has ended, with ErrCommandFailed if it failed.
func (e *Event) Wait() error {
	e.await(e.awaited())
	if cause := e.Cause(); cause != nil {
		return refuse(ErrCommandFailed, "%v", cause)
	}
	return nil
}

// WaitAll waits for every event, even after a failure, and returns the first error.
func WaitAll(events []*Event) error {
	for _, e := range events {
		if e.context != events[0].context {
			return refuse(ErrInvalidContext, "the events are not all of one context")
		}
	}
	if last := len(events) - 1; last > 0 && events[last].passage != nil {
		events[last].await(events[last].awaited()) // mostly one wait in the device then serves all
	}
	var first error
	for _, e := range events {
		if err := e.Wait(); first == nil {
			first = err
		}
	}
	return first
}
