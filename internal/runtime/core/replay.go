package core

import (
	"slices"

	"brood/internal/device"
)

// Replay enqueues all commands of a finished recording, or none. To the queue's other commands they are as one, and so
// they are to the event. An in-order queue runs them in the order in which they were recorded.
func (q *Queue) Replay(r *Recording, after []*Event) (*Event, error) {
	switch {
	case q.context != r.queue.context:
		return nil, refuse(ErrInvalidContext, "the queue is not of the command buffer's context")
	case q.device != r.queue.device:
		return nil, refuse(ErrInvalidDevice, "the queue is not on the command buffer's device")
	case !r.IsDone():
		return nil, refuse(ErrInvalidOperation, "the command buffer has not been finalized")
	case !r.life.hold():
		return nil, refuse(ErrInvalidOperation, "the command buffer has been released")
	}
	defer r.life.drop(callNow)
	if err := q.admit(len(r.steps), after); err != nil {
		return nil, err
	}
	p := replay{queue: q, steps: r.steps, after: after}
	last := p.place()
	startAll(p.ready)
	return last, nil
}

// replay is a recording on its way into a queue.
type replay struct {
	queue *Queue
	steps []step
	after []*Event

	// ran counts the steps that have run instantly. If failure is set, so has the next, and failed.
	ran     int
	failure error
	// opener has the times at which the replay began.
	opener *Event
	ready  []*Event
}

// place keeps the commands of other threads out meanwhile. It returns the event of the last step.
func (p *replay) place() *Event {
	q := p.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if quick := q.quickAfter(p.after); quick != nil && q.isIdle() {
		p.runInstantly(quick)
		q.backlog.ended.Add(int64(p.ran))
	}
	if p.ran < len(p.steps) {
		return p.placeRest()
	}
	if p.opener == nil {
		return q.complete
	}
	p.opener.profile.Ended = device.Now()
	p.opener.profile.Completed = p.opener.profile.Ended
	return p.opener
}

// runInstantly stops at the first step that must take the ordinary way.
func (p *replay) runInstantly(quick device.Quick) {
	if q := p.queue; q.options.Profiling {
		now := device.Now()
		p.opener = q.newCompleteEvent()
		p.opener.profile = Profile{Queued: now, Submitted: now, Started: now}
	}
	for ; p.ran < len(p.steps); p.ran++ {
		w := p.steps[p.ran].work
		if w == nil {
			continue
		}
		l, isLaunch := w.(*launch)
		if !isLaunch || !l.mayBeInstant() {
			return
		}
		result, ran := quick.RunHere(&l.Launch)
		if p.failure = l.failure(result); !ran || p.failure != nil {
			return
		}
	}
}

// placeRest gives each step that has yet to run an event. None can start before all have their places.
func (p *replay) placeRest() *Event {
	q, events := p.queue, make([]*Event, len(p.steps)-p.ran)
	after := slices.Clone(p.after)
	for i := range events {
		s, c := &p.steps[p.ran+i], command{}
		if i == 0 && p.failure != nil {
			c.work = failedWork{p.failure}
		} else {
			c = s.instance(q)
		}
		if i > 0 {
			after = after[:0]
		}
		for _, earlier := range s.after {
			if q.options.OutOfOrder && earlier >= p.ran {
				after = append(after, events[earlier-p.ran])
			}
		}
		events[i] = q.place(c, after)
	}
	last := events[len(events)-1]
	if last.opener = p.opener; p.opener == nil && q.options.Profiling {
		last.opener = events[0]
	}
	for _, e := range events {
		if e != last && !q.options.OutOfOrder {
			e.Forget()
		}
		if e.unmet.Add(-1) == 0 {
			p.ready = append(p.ready, e)
		}
	}
	return last
}

// instance makes a command to run once. What it uses is alive, since the recording is.
func (s *step) instance(q *Queue) command {
	holdAll(s.uses)
	switch recorded := s.work.(type) {
	case *move:
		m := moves.Get().(*move)
		*m = *recorded
		return command{work: m, uses: s.uses}
	case *launch:
		l := recorded.clone()
		l.connect(q) // the default queue may be another by now
		l.claimPipes()
		return command{work: l, uses: l.uses}
	default:
		return s.command
	}
}

// clone shares nothing that recycling would change.
func (l *launch) clone() *launch {
	c := newLaunch()
	arguments, uses, pipes, done := append(c.Arguments, l.Arguments...), append(c.uses, l.uses...), append(c.pipes, l.pipes...), c.done
	*c = *l
	c.Arguments, c.uses, c.pipes, c.done = arguments, uses, pipes, done
	return c
}
