package variant

import (
	"sync"
	"sync/atomic"
	"time"

	"brood/internal/device"
)

const (
	// A variant is earned by a small part of the time that it takes to make, since that passes on another core.
	basePrice, priceOfByte = 3 * time.Millisecond, 300 * time.Nanosecond
	// pressingFactor times the price earn a build a core that the host would use.
	pressingFactor = 8
	// tunedFactor is how much longer it takes to earn tuned code than lean code, as it costs more and gains much less.
	tunedFactor = 20
	// worthOfLaunch is added for each launch on a stand-in, whose choice and count take a few microseconds that the ideal saves in full.
	worthOfLaunch = 10 * time.Microsecond
	// worthWaiting is how long processes must have lacked a variant, all together, for the next to wait for it.
	worthWaiting = time.Millisecond
	// failureFactor times what a failed build took must be lacked first, since the next would most likely fail too.
	failureFactor = 20
)

// priceOver is how long a slow stand-in must run to earn lean code.
func priceOver(standIn *variant) time.Duration {
	return basePrice + priceOfByte*time.Duration(len(standIn.code.Bytes))
}

// tally counts the time in which any launch runs on a stand-in for a variant.
type tally struct {
	// isOver is set once a build has ended.
	isEarned, isPressing, isOver atomic.Bool

	mu           sync.Mutex
	price, spent time.Duration
	// before is what earlier processes have spent, and noted what the cache has been told of this one.
	before, noted time.Duration
	running       int
	since         time.Time
	// isWatched is set while a timer looks after launches that run on and on.
	isWatched bool
}

// resume reports whether earlier processes have earned the variant.
func (t *tally) resume(before time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.before = before
	return before >= worthWaiting
}

func (t *tally) setPrice(price time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.price = price
}

func (t *tally) hasPrice() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.price > 0
}

func (t *tally) isEarnedTwice() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.price > 0 && t.spent >= 2*t.price
}

// State implements device.Successor.
func (v *variant) State() (kernel device.Kernel, isBeingMade bool) {
	if loaded := v.kernel.Load(); loaded != nil {
		return *loaded, false
	}
	return nil, v.tally.isEarned.Load() && !v.tally.isOver.Load()
}

// Begin implements device.Successor.
func (v *variant) Begin() { v.count(1) }

// End implements device.Successor.
func (v *variant) End() { v.count(-1) }

// ladder is the successor of quick code: a variant that is soon made, and then the ideal.
type ladder struct{ next, ideal *variant }

// State implements device.Successor.
func (l ladder) State() (kernel device.Kernel, isBeingMade bool) {
	if kernel, _ = l.ideal.State(); kernel != nil {
		return kernel, false
	}
	return l.next.State()
}

// Begin implements device.Successor.
func (l ladder) Begin() {
	l.next.Begin()
	l.ideal.Begin()
}

// End implements device.Successor.
func (l ladder) End() {
	l.next.End()
	l.ideal.End()
}

func (v *variant) count(launches int) {
	t := &v.tally
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if t.running > 0 {
		t.spent += now.Sub(t.since)
	}
	if launches > 0 {
		t.spent += worthOfLaunch
	}
	t.since, t.running = now, t.running+launches
	// The host may exit as soon as a launch has ended, so this cannot be left to another goroutine. It is rare.
	if v.key.isTuned() && t.before+t.noted < worthWaiting && (t.spent > 2*t.noted || t.before+t.spent >= worthWaiting) {
		t.noted = t.spent
		v.table.builder.NoteTimeSpent(v.job(), t.before+t.spent)
	}
	next, mark := &t.isEarned, t.price
	if t.isEarned.Load() {
		next, mark = &t.isPressing, pressingFactor*t.price
	}
	switch {
	case next.Load():
	case t.spent >= mark:
		next.Store(true)
		go v.earn()
	case t.running > 0 && !t.isWatched:
		t.isWatched = true
		time.AfterFunc(mark-t.spent, v.look)
	}
}

func (v *variant) look() {
	v.tally.mu.Lock()
	v.tally.isWatched = false
	v.tally.mu.Unlock()
	v.count(0)
}

func (v *variant) earn() {
	t := v.table
	t.mu.Lock()
	if v.code == nil && v.err == nil {
		t.policy.Scheduler.post(t.buildOf(v))
	}
	t.mu.Unlock()
	t.policy.Changed()
	v.count(0) // for the next mark
}
