package core

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"brood/internal/device"
	"brood/internal/host/rescue"
)

// On a device.Sequencer a command need not wait for an earlier one of its stream to end, only to
// begin. So whoever enqueues it mostly hands it to the device, and nobody learns of its end until they ask.

// maxStreams is how many commands of an out-of-order queue can run at once.
const maxStreams = 8

// streamWork is work that can go into a stream.
type streamWork interface {
	// begin is as device.Stream's Launch. Unless it fails, conclude follows once the work is over.
	begin(e *Event, s device.Stream) (rest func() device.Result, err error)
	conclude(result device.Result) error
}

// stream has the commands of a queue that are in one stream of its device. Their positions count from 1.
type stream struct {
	queue *Queue
	// assigned counts the commands that are meant for it, and have not ended.
	assigned atomic.Int64

	// mu comes before that of any event.
	mu sync.Mutex
	// backend is nil once the stream has been idle for a while. Threads use it without mu, and count as visitors.
	backend  device.Stream
	visitors int
	// pending holds the commands that have begun and not ended.
	pending []*Event
	// The device is done with the commands up to reached, and the events have ended up to retired.
	begun, reached, retired uint64
	isRetiring              bool
	// holder is a last command that needs the host. Until that is over, commands that are ready are deferred.
	holder   *passage
	deferred []*Event
	// fault is what has become of the commands after the position sound.
	fault error
	sound uint64

	// These belong to the thread that is retiring.
	failure   *failure
	lastTimed *passage

	attention
}

// passage is a command's way through a stream. The stream's mutex guards it.
type passage struct {
	stream   *stream
	position uint64
	// The event's mutex guards these too. While it is open, other commands may begin behind it.
	hasBegun, isOpen bool
	// isFirst is set if it has begun with nothing ahead of it.
	isFirst bool
	// isForgotten is set if the host cannot ask for the command's event.
	isForgotten atomic.Bool

	// joined has the last command of each other stream that it begins behind. The event's mutex guards it until it is ready.
	joined []*Event

	// work is nil unless some has begun, and rest is nil once a thread has taken it.
	work   streamWork
	rest   func() device.Result
	result device.Result

	// The marks stay while there are users.
	before, after device.Mark
	users         int
	// markedAt is when the device reached a timed mark after it, on the clock of device.Now.
	markedAt time.Duration
}

func (q *Queue) makeStreams() {
	if q.device.sequencer == nil {
		return
	}
	count := 1
	if q.options.OutOfOrder {
		count = maxStreams
	}
	q.streams = make([]stream, count)
	for i := range q.streams {
		q.streams[i].queue = q
	}
}

// newPassage returns nil for a command that no stream takes.
func (q *Queue) newPassage(c command, after []*Event) *passage {
	if _, fits := c.work.(streamWork); !fits && c.work != nil {
		return nil
	}
	// A transfer between places must see which copies are valid once all before it has ended.
	if _, isLaunch := c.work.(*launch); !isLaunch && c.work != nil && len(q.context.places) > 1 {
		return nil
	}
	s := &q.streams[0]
	if q.options.OutOfOrder {
		s = q.chooseStream(c, after)
	}
	s.assigned.Add(1)
	return &passage{stream: s, users: 1}
}

// chooseStream prefers that of a command which must come first anyway, and then an idle one. It needs q.mu.
func (q *Queue) chooseStream(c command, after []*Event) *stream {
	implied := []*Event{q.barrier}
	if c.followsAll && len(q.open) > 0 {
		implied = q.open[len(q.open)-1:]
	}
	for _, events := range [...][]*Event{after, implied} {
		for _, earlier := range slices.Backward(events) {
			if earlier != nil && earlier.queue == q && earlier.passage != nil && !earlier.hasEnded() {
				return earlier.passage.stream
			}
		}
	}
	for i := range q.streams {
		if q.streams[i].assigned.Load() == 0 {
			return &q.streams[i]
		}
	}
	return &q.streams[q.placed%maxStreams]
}

// Forget promises that nobody will wait for the event itself or ask for its status, which may save the device work.
func (e *Event) Forget() {
	if e.passage != nil {
		e.passage.isForgotten.Store(true)
	}
}

// isInStream needs the event's mutex.
func (e *Event) isInStream() bool { return e.passage != nil && e.passage.hasBegun }

// begin puts a ready command in the stream, and returns those that now can begin behind it.
// One that has failed takes its place too, since it must not end before those ahead of it.
func (s *stream) begin(e *Event) (ready []*Event) {
	p := e.passage
	marked := p.lendMarks()
	defer giveBackMarks(marked)
	s.mu.Lock()
	if s.holder != nil {
		s.deferred = append(s.deferred, e)
		s.mu.Unlock()
		return nil
	}
	p.isFirst = s.reached == s.begun && len(marked) == 0
	if thrown := rescue.Call(func() { p.result.Err = s.submit(e, marked) }); thrown != nil {
		p.result.Err = thrown
	}
	s.begun++
	p.position, s.pending = s.begun, append(s.pending, e)
	if p.rest != nil {
		s.holder = p
	}
	ready, need := e.enterStream()
	if p.isFirst && p.work == nil {
		s.reached = s.begun
		return s.retire(ready)
	}
	s.keepLooking()
	s.attend(p, need)
	return ready
}

// submit gives the device the command's work, if it has any to do.
func (s *stream) submit(e *Event, marked []*passage) (err error) {
	p := e.passage
	if s.backend == nil && (e.work != nil && e.failure.Load() == nil || len(marked) > 0) {
		if s.backend, err = s.queue.device.sequencer.OpenStream(); err != nil {
			p.isFirst, p.joined = true, nil
			return fromDevice("opening a stream", err)
		}
		s.keepLooking()
	}
	// Only now is a mark needed to tell the end of the last command from that of the stream.
	if s.reached < s.begun {
		if last := s.at(s.begun); !last.isForgotten.Load() {
			s.markEnd(last)
		}
	}
	if err := joinAll(s.backend, marked); err != nil {
		p.joined = nil // since its end says nothing of theirs
		return err
	}
	if e.failure.Load() != nil {
		return nil
	}
	if l := e.launch(); l != nil { // first, so that moving its buffers is no part of its times
		if err := l.enter(e); err != nil {
			return err
		}
	}
	if s.isTimed() {
		e.profile.Submitted = device.Now()
	}
	if e.work == nil {
		return s.fault
	}
	if s.isTimed() {
		p.before = s.backend.Mark(true)
	}
	work := untraced(e.work).(streamWork)
	if p.rest, err = work.begin(e, s.backend); err != nil {
		return err
	}
	if p.work = work; p.before != nil {
		p.after = s.backend.Mark(true)
	}
	return nil
}

// markEnd is for the last command that has begun.
func (s *stream) markEnd(p *passage) {
	if p.after == nil {
		p.after = s.backend.Mark(false)
	}
}

// at finds a command that is pending.
func (s *stream) at(position uint64) *passage { return s.pending[position-s.retired-1].passage }

// enterStream lets go of the commands that can begin behind e, and tells how soon its end must be noticed.
func (e *Event) enterStream() ([]*Event, need) {
	var ready []*Event
	p := e.passage
	e.mu.Lock()
	defer e.mu.Unlock()
	p.hasBegun, p.isOpen = true, p.rest == nil && p.result.Err == nil && e.failure.Load() == nil
	if p.isFirst && p.work != nil {
		e.advance(Running)
	} else {
		e.advance(Submitted)
	}
	need := noNeed
	if p.rest != nil {
		need = needOfItsQueue
	}
	if len(e.callbacks) > 0 || e.ended != nil {
		need = urgentNeed
	}
	e.dependents = slices.DeleteFunc(e.dependents, func(dependent *Event) bool {
		if !dependent.beginsBehind(e) {
			need = max(need, dependent.needFor(e))
			return false
		}
		if dependent.unmet.Add(-1) == 0 {
			ready = append(ready, dependent)
		}
		return true
	})
	return ready, need
}
