package variant

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"brood/internal/device"
)

const (
	maxBackgroundBuilds = 8
	maxGuesses          = 256
	// guessDelay lets a launch that follows at once say what it needs.
	guessDelay = time.Millisecond
	// loadWindow is the shortest time over which Linux's count of processor time says much.
	loadWindow = 10 * time.Millisecond
	// guessPatience is how long a guess waits for a host that keeps the cores busy.
	guessPatience = 2 * time.Second
)

// Scheduler starts the builds that nobody waits for: first those that have been earned, and on idle cores some guesses.
// The tables of all devices that share some cores share one.
type Scheduler struct {
	cores int

	mu      sync.Mutex
	earned  []*build
	guesses []*guess
	// These count builds. An awaited one may be among those in the background.
	inBackground, tunedInBackground, inForeground, awaited int
	isTicking                                              bool
	host                                                   load
}

// guess is a kernel that may be launched.
type guess struct {
	table *Table
	sign  device.Sign
	since time.Time
	// example is the range of the last kernel to have had its first launch since.
	example *device.Range
}

// NewScheduler starts nothing until there is a build.
func NewScheduler(cores int) *Scheduler {
	return &Scheduler{cores: cores, host: load{clock: processorTime}}
}

func (s *Scheduler) post(b *build) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.earned, b) {
		s.earned = append(s.earned, b)
	}
	s.dispatch()
}

func (s *Scheduler) expect(t *Table, sign device.Sign) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropStale()
	s.guesses = slices.DeleteFunc(s.guesses, func(g *guess) bool { return g.table == t })
	if len(s.guesses) < maxGuesses {
		s.guesses = append(s.guesses, &guess{table: t, sign: sign, since: time.Now()})
		s.tickAfter(guessDelay)
	}
}

// doubt drops a guess that rests only on the kernel's being in a program.
func (s *Scheduler) doubt(t *Table) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.guesses = slices.DeleteFunc(s.guesses, func(g *guess) bool { return g.table == t && g.sign == device.ProgramWasBuilt })
}

func (s *Scheduler) noteLaunch(r *device.Range) {
	s.mu.Lock()
	defer s.mu.Unlock()
	example := *r
	for _, g := range s.guesses {
		g.example = &example
	}
}

// hasOtherWork reports whether builds would fill all cores, if the caller gave up its own.
func (s *Scheduler) hasOtherWork() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropStale()
	return s.inBackground+s.inForeground+len(s.guesses) >= max(s.cores, 2)
}

// await notes that a host's thread has left its core, to a build of its own or to any. It returns what ends that.
func (s *Scheduler) await(isOwn bool) (end func()) {
	add := func(change int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.awaited += change; isOwn {
			s.inForeground += change
		}
		s.dispatch()
	}
	add(1)
	return func() { add(-1) }
}

func (s *Scheduler) dropStale() {
	s.earned = slices.DeleteFunc(s.earned, func(b *build) bool { return b.hasStarted.Load() || b.variant.table.isClosed.Load() })
	s.guesses = slices.DeleteFunc(s.guesses, func(g *guess) bool { return g.table.isLaunched.Load() || g.table.isClosed.Load() })
}

func (s *Scheduler) dispatch() {
	for s.dropStale(); ; s.dropStale() {
		if len(s.earned) > 0 {
			b := s.nextEarned()
			if b == nil {
				return
			}
			if b.hasStarted.CompareAndSwap(false, true) {
				s.start(b.variant.key.isTuned(), func() { b.run(true) })
			}
			continue
		}
		g := s.nextGuess()
		if g == nil || s.inBackground >= maxBackgroundBuilds || !s.mayGuess(g) {
			return
		}
		s.guesses = slices.DeleteFunc(s.guesses, func(other *guess) bool { return other == g })
		s.start(false, func() { g.table.guess(g.example) })
	}
}

// nextEarned prefers the latest, whose kernel is the likeliest to run still.
func (s *Scheduler) nextEarned() *build {
	for _, b := range slices.Backward(s.earned) {
		rivals := s.inBackground
		if !b.variant.key.isTuned() { // its kernel would stay in quick code for as long as they take
			rivals -= s.tunedInBackground
		}
		if b.variant.tally.isPressing.Load() && rivals < min(s.cores, maxBackgroundBuilds) {
			return b
		}
	}
	if s.inBackground < min(max(s.cores-1, 1), maxBackgroundBuilds) {
		return s.earned[len(s.earned)-1]
	}
	return nil
}

func (s *Scheduler) nextGuess() (best *guess) {
	for _, g := range s.guesses {
		if best == nil || g.sign > best.sign {
			best = g
		}
	}
	return best
}

// mayGuess sees to it that dispatch is called again, if it says no.
func (s *Scheduler) mayGuess(g *guess) bool {
	free := s.cores - s.inBackground - s.inForeground
	if s.awaited == 0 {
		free--
	}
	switch age := time.Since(g.since); {
	case free <= 0: // until a build ends, or is awaited
	case age < guessDelay:
		s.tickAfter(guessDelay - age)
	case s.awaited > 0 || s.host.busyCores() <= free:
		return true
	default:
		s.guesses = slices.DeleteFunc(s.guesses, func(g *guess) bool { return time.Since(g.since) > guessPatience })
		s.tickAfter(loadWindow)
	}
	return false
}

func (s *Scheduler) start(isTuned bool, build func()) {
	count := func(change int) {
		if s.inBackground += change; isTuned {
			s.tunedInBackground += change
		}
	}
	count(1)
	go func() {
		build()
		s.mu.Lock()
		defer s.mu.Unlock()
		count(-1)
		s.dispatch()
	}()
}

func (s *Scheduler) tickAfter(delay time.Duration) {
	if s.isTicking {
		return
	}
	s.isTicking = true
	time.AfterFunc(delay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.isTicking = false
		s.dispatch()
	})
}

// load follows how many cores the host's threads and the workers have kept busy of late.
type load struct {
	clock func() time.Duration
	at    time.Time
	used  time.Duration
	cores int
}

func (l *load) busyCores() int {
	if window := time.Since(l.at); window >= loadWindow {
		used := l.clock()
		l.at, l.used, l.cores = time.Now(), used, int(float64(used-l.used)/float64(window)+0.5)
	}
	return l.cores
}

func processorTime() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) // cannot fail for this clock
	return time.Duration(used.Nano())
}
