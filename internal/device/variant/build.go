package variant

import (
	"sync/atomic"
	"time"

	"brood/internal/contract/program"
	"brood/internal/host/rescue"
)

// build is one attempt to make a variant's code. Whoever sets hasStarted runs it.
type build struct {
	variant    *variant
	hasStarted atomic.Bool
	// done is closed once the variant has its code, or err is set.
	done chan struct{}
	err  error
}

// The methods of Table here need its lock.

func (t *Table) buildOf(v *variant) *build {
	if v.build == nil {
		v.build, v.err = &build{variant: v, done: make(chan struct{})}, nil
	}
	return v.build
}

// await makes a variant's code, or waits for whoever is doing so. The lock is free meanwhile.
func (t *Table) await(v *variant) error {
	b := t.buildOf(v)
	isOwn := b.hasStarted.CompareAndSwap(false, true)
	t.mu.Unlock()
	defer t.mu.Lock()
	if scheduler := t.policy.Scheduler; scheduler != nil {
		defer scheduler.await(isOwn)()
	}
	if isOwn {
		b.run(false)
	}
	<-b.done
	return b.err
}

func (b *build) run(inBackground bool) {
	v, t := b.variant, b.variant.table
	var code program.Code
	start := time.Now()
	err := rescue.Call(func() { code, b.err = t.builder.Generate(v.job(), inBackground) })
	if err != nil {
		b.err = err
	}
	if b.err != nil && v.key.isTuned() && t.policy.Tiers == All {
		t.builder.NoteTimeSpent(v.job(), -failureFactor*time.Since(start))
	}
	b.conclude(code, inBackground)
	close(b.done)
	if v.tally.isEarned.Load() {
		t.policy.Changed()
	}
}

func (b *build) conclude(code program.Code, inBackground bool) {
	v, t := b.variant, b.variant.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if v.build, v.err = nil, b.err; b.err == nil {
		v.receive(code)
		if v.tally.hasPrice() { // launches may be waiting to take it up
			_, v.err = v.load()
		}
	}
	v.tally.isOver.Store(true)
	if v.err != nil && inBackground {
		t.warn(v.err)
	}
}
