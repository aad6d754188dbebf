package variant

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"brood/internal/contract/program"
	"brood/internal/device"
)

// workshop is a builder whose code is the name of its job. Its compiler takes time on the test's clock.
type workshop struct {
	*testing.T
	table *Table
	// The kernel is as these say.
	description                 program.Kernel
	ignoresGroups, hasLongLoops bool
	needs                       program.BufferPromises
	failure                     func(program.Generate) error
	stored                      *program.Code
	tunedDelay                  time.Duration

	mu       sync.Mutex
	disk     *disk
	built    []string
	warnings []error
	changes  int
}

// disk outlives a process.
type disk struct {
	code  map[string]program.Code
	times map[string]time.Duration
}

const quickTime, leanTime, tunedTime = 5 * time.Millisecond, 15 * time.Millisecond, 50 * time.Millisecond

func nameOf(job program.Generate) (name string) {
	switch {
	case job.Tier == program.Quick:
		return "quick"
	case job.LocalSize[0] > 0:
		name = fmt.Sprint("size ", job.LocalSize[0])
	case job.LoneLocalBytes > 0:
		name = fmt.Sprint("lone ", job.LoneLocalBytes)
	case job.CommonRanges:
		name = "common"
	default:
		name = "generic"
	}
	if job.Tier == program.Lean {
		name = "lean " + name
	}
	if job.CommonRanges && !job.Buffers.Has(program.SeparateBuffers) {
		name += ", overlapping"
	}
	if job.CommonRanges && !job.Buffers.Has(program.SmallBuffers) {
		name += ", large"
	}
	if job.ImageModes != nil {
		name += fmt.Sprint(" for ", job.ImageModes)
	}
	return name
}

func (w *workshop) Stored() (program.Code, bool) {
	if w.stored == nil {
		return program.Code{}, false
	}
	return *w.stored, true
}

func (w *workshop) Recall(job program.Generate) (program.Code, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	code, found := w.disk.code[nameOf(job)]
	return code, found
}

func (w *workshop) Generate(job program.Generate, inBackground bool) (program.Code, error) {
	time.Sleep(map[program.Tier]time.Duration{program.Quick: quickTime, program.Lean: leanTime, program.Tuned: tunedTime + w.tunedDelay}[job.Tier])
	isQuick, isScalar := job.Tier == program.Quick, job.Tier != program.Tuned && !job.CommonRanges
	w.mu.Lock()
	defer w.mu.Unlock()
	w.built = append(w.built, nameOf(job)+map[bool]string{true: " in the background"}[inBackground])
	if w.failure != nil && w.failure(job) != nil {
		return program.Code{}, w.failure(job)
	}
	code := program.Code{Bytes: []byte(nameOf(job)), IsQuick: isQuick, Reports: []program.GroupReport{{
		Kernel: job.Kernel, IgnoresGroups: w.ignoresGroups, HasLongLoops: w.hasLongLoops && isScalar, RunsItemByItem: w.ignoresGroups && isQuick,
		IsSpecialised: job.LocalSize[0] > 0 && !w.ignoresGroups, Needs: job.Buffers & w.needs,
	}}}
	w.disk.code[nameOf(job)] = code
	return code, nil
}

func (w *workshop) Load(code []byte) (device.Kernel, error) { return loaded(code), nil }

func (w *workshop) TimeSpent(job program.Generate) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.disk.times[nameOf(job)]
}

func (w *workshop) NoteTimeSpent(job program.Generate, spent time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.disk.times[nameOf(job)] = spent
}

func (w *workshop) Failed(cause error) error { return cause }
func (w *workshop) Warn(cause error)         { w.warnings = append(w.warnings, cause) }

type loaded string

func (loaded) ChooseLocalSize([3]uint64, bool) [3]uint64 { return [3]uint64{16, 1, 1} }
func (loaded) GroupLimit() (uint64, string)              { return 1024, "" }

type buffers program.BufferPromises

func (b buffers) BufferPromises() program.BufferPromises { return program.BufferPromises(b) }
func (buffers) ImageModes() []uint32                     { return nil }
func (buffers) LargestLocalBuffer() uint64               { return 0 }

// inWorkshop runs a test on a clock of its own, and then lets all builds end.
func inWorkshop(t *testing.T, test func(*workshop)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &workshop{T: t, description: program.Kernel{Name: "k"}, disk: &disk{map[string]program.Code{}, map[string]time.Duration{}}}
		test(w)
		w.settle()
	})
}

// start begins a process on two cores.
func (w *workshop) start(tiers Tiers) {
	scheduler := NewScheduler(2)
	scheduler.host.clock = func() time.Duration { return 0 }
	w.built, w.table = nil, NewTable(&w.description, w, Policy{Specialises: true, Tiers: tiers, Workers: 2, Scheduler: scheduler, Changed: func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.changes++
	}})
}

func (w *workshop) settle() {
	time.Sleep(time.Minute)
	synctest.Wait()
}

func (w *workshop) choose(global, local uint64, arguments device.Arguments) (*device.Launch, error) {
	launch := &device.Launch{Range: device.Range{Dimensions: 1, Global: [3]uint64{global, 1, 1}, Local: [3]uint64{local, 1, 1}}}
	if local == 0 {
		launch.Range.Local = [3]uint64{}
	}
	return launch, w.table.Choose(launch, arguments)
}

// run expects a launch to get some code, in which it takes some time.
func (w *workshop) run(global, local uint64, want loaded, takes time.Duration) *device.Launch {
	w.Helper()
	launch, err := w.choose(global, local, buffers(program.UsualBuffers))
	if err != nil || launch.Kernel != want {
		w.Fatalf("a launch of %d/%d got %v (%v), want %v", global, local, launch.Kernel, err, want)
	}
	if launch.Successor != nil {
		launch.Successor.Begin()
		defer launch.Successor.End()
	}
	time.Sleep(takes)
	return launch
}

func (w *workshop) expectBuilt(want ...string) {
	w.Helper()
	if w.settle(); !slices.Equal(w.built, want) {
		w.Errorf("the compiler made %q, want %q", w.built, want)
	}
}

func TestABriefKernelKeepsItsQuickCode(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		for _, local := range []uint64{64, 32, 1, 0} {
			w.run(4096, local, "quick", time.Microsecond)
		}
		w.expectBuilt("quick")
	})
}

func TestShortLaunchesEarnLeanAndThenTunedCodeTogether(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		for range 100 {
			w.run(4096, 64, "quick", 100*time.Microsecond)
		}
		w.expectBuilt("quick", "lean common in the background")
		for range 80 {
			w.run(4096, 64, "lean common", time.Millisecond)
		}
		w.expectBuilt("quick", "lean common in the background", "size 64 in the background")
		if w.run(4096, 64, "size 64", 0).Successor != nil {
			t.Error("the ideal variant has a successor")
		}
		w.run(4096, 32, "lean common", 0)
		w.run(4096, 2, "quick", 0)
	})
}

func TestManyLaunchesThatTakeNoTimeEarnTunedCode(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		for range 10000 {
			w.run(plainlyLarge, 64, "lean common", 0)
		}
		w.expectBuilt("lean common", "size 64 in the background")
	})
}

func TestALongLaunchIsOfferedLeanAndThenTunedCodeWhileItRuns(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		successor := w.run(4096, 64, "quick", 0).Successor
		successor.Begin()
		defer successor.End()
		time.Sleep(leanTime)
		if code, isBeingMade := successor.State(); code != nil || !isBeingMade {
			t.Errorf("halfway the successor is %v, and being made: %t", code, isBeingMade)
		}
		time.Sleep(leanTime)
		if code, _ := successor.State(); code != loaded("lean common") {
			t.Errorf("the first successor is %v", code)
		}
		w.settle()
		if code, _ := successor.State(); code != loaded("size 64") || w.changes < 4 {
			t.Errorf("the successor is %v after %d changes", code, w.changes)
		}
	})
}

func TestSomeLaunchesSkipTheQuickTier(t *testing.T) {
	for name, c := range map[string]struct {
		prepare       func(*workshop)
		global, local uint64
		want          loaded
	}{
		"a large range":                  {func(*workshop) {}, plainlyLarge, 64, "lean common"},
		"the same, narrow":               {func(*workshop) {}, plainlyLarge, 2, "lean generic"},
		"the same, if lean code crashes": {func(w *workshop) { w.failure = failsIn(program.Lean) }, plainlyLarge, 64, "size 64"},
		"a smaller one, with loops":      {func(w *workshop) { w.description.HasLoops = true }, plainlyLargeWithLoops, 64, "lean common"},
		"a pipe":                         {func(w *workshop) { w.description.Parameters = []program.Parameter{{Kind: program.Pipe}} }, 1, 0, "size 1"},
		"children":                       {func(w *workshop) { w.description.Enqueues = true }, 1, 1, "generic"},
		"few groups and a loop":          {func(w *workshop) { w.hasLongLoops = true }, 128, 64, "lean common"},
		"the same, chosen":               {func(w *workshop) { w.hasLongLoops = true }, 32, 0, "lean common"},
		"nor with many groups":           {func(w *workshop) { w.hasLongLoops = true }, 4096, 64, "quick"},
		"few items and a loop":           {func(w *workshop) { w.hasLongLoops, w.ignoresGroups = true, true }, 8, 4, "lean common"},
		"but not with many items":        {func(w *workshop) { w.hasLongLoops, w.ignoresGroups = true, true }, 128, 64, "quick"},
		"nor with no loop":               {func(*workshop) {}, 128, 64, "quick"},
		"nor if all else crashes":        {func(w *workshop) { w.failure = failsIn(program.Lean, program.Tuned) }, plainlyLarge, 64, "quick"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorkshop(t, func(w *workshop) {
				c.prepare(w)
				w.start(All)
				w.run(c.global, c.local, c.want, 0)
			})
		})
	}
}

var errCrash = errors.New("crashed")

func failsIn(tiers ...program.Tier) func(program.Generate) error {
	return func(job program.Generate) error {
		return map[bool]error{true: errCrash}[slices.Contains(tiers, job.Tier)]
	}
}

func TestAFailureInTheBackgroundIsToldOnceAndNotTriedAgain(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.failure = failsIn(program.Lean, program.Tuned)
		w.start(All)
		for _, local := range []uint64{64, 64, 32, 32} {
			if successor := w.run(4096, local, "quick", time.Second).Successor; successor != nil {
				if _, isBeingMade := successor.State(); isBeingMade {
					t.Error("a worker would still leave its core to the compiler")
				}
			}
		}
		w.expectBuilt("quick", "lean common in the background", "size 64 in the background", "size 32 in the background")
		if len(w.warnings) != 1 {
			t.Errorf("the warnings are %v", w.warnings)
		}
	})
}

func TestALaunchWithNoCodeFailsAndTheNextTriesAgain(t *testing.T) {
	for _, tiers := range []Tiers{Tuned, All, Lean, Quick} {
		inWorkshop(t, func(w *workshop) {
			w.failure = func(program.Generate) error { return errCrash }
			w.start(tiers)
			if _, err := w.choose(4096, 64, buffers(program.UsualBuffers)); !errors.Is(err, errCrash) {
				t.Errorf("with tiers %d the error is %v", tiers, err)
			}
			w.failure = nil
			w.run(4096, 64, map[Tiers]loaded{Tuned: "size 64", All: "quick", Lean: "lean common", Quick: "quick"}[tiers], 0)
		})
	}
}

func TestAProgramThatIsAlwaysBriefEndsUpWithTunedCode(t *testing.T) {
	for name, stored := range map[string]*program.Code{"from source": nil, "from its own binary": {Bytes: []byte("quick"), IsQuick: true}} {
		t.Run(name, func(t *testing.T) {
			inWorkshop(t, func(w *workshop) {
				const runs = 10
				w.stored = stored
				for range runs {
					w.start(All)
					w.run(4096, 64, "quick", worthWaiting/runs-worthOfLaunch)
				}
				w.start(All)
				w.run(4096, 64, "size 64", 0)
				w.expectBuilt("size 64")
				w.start(All)
				w.run(4096, 64, "size 64", 0)
				w.expectBuilt()
			})
		})
	}
}

func TestIdleCoresMakeLeanCodeWhichThenEarnsTheIdeal(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		w.table.Expect(device.KernelWasCreated)
		w.settle()
		w.run(4096, 64, "lean common", tunedTime/10)
		w.expectBuilt("lean common in the background")
		w.run(4096, 64, "lean common", time.Second)
		w.run(4096, 64, "size 64", 0)
	})
}

func TestAKernelWithGroupsIsGuessedToBeLaunchedLikeTheLast(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.description.MentionsGroups = true
		w.start(All)
		w.table.Expect(device.KernelWasCreated)
		w.table.policy.Scheduler.noteLaunch(&device.Range{Dimensions: 1, Global: [3]uint64{640, 1, 1}, Local: [3]uint64{1, 1, 1}})
		w.expectBuilt("lean generic in the background")
		w.run(4096, 1, "lean generic", 0)
	})
}

func TestALongKernelIsGuessedToNeedLeanCodeOnlyAfterALargeLaunch(t *testing.T) {
	for items, want := range map[uint64]string{0: "quick", 64: "quick", plainlyLarge: "lean common"} {
		inWorkshop(t, func(w *workshop) {
			w.description.Instructions = 10 * maxShortKernel
			w.start(All)
			if w.table.Expect(device.KernelWasCreated); items > 0 {
				w.table.policy.Scheduler.noteLaunch(&device.Range{Dimensions: 1, Global: [3]uint64{items, 1, 1}})
			}
			w.expectBuilt(want + " in the background")
		})
	}
}

func TestABusyKernelLeavesItsCoreToTheBuildOfAnother(t *testing.T) {
	for _, hasOther := range []bool{false, true} {
		inWorkshop(t, func(w *workshop) {
			w.start(All)
			w.run(4096, 64, "quick", leanTime/2)
			if hasOther {
				NewTable(&program.Kernel{Name: "other"}, w, w.table.policy).Expect(device.KernelWasCreated)
			}
			w.run(4096, 64, map[bool]loaded{true: "lean common", false: "quick"}[hasOther], 0)
		})
	}
}

func TestAGuessHoldsUpOnlyALaunchThatNeedsIt(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		w.table.Expect(device.ProgramWasBuilt)
		time.Sleep(2 * guessDelay)
		w.run(4096, 2, "quick", 0)
		w.expectBuilt("quick", "lean common in the background")

		clear(w.disk.code)
		w.start(All)
		w.table.Expect(device.ProgramWasBuilt)
		time.Sleep(2 * guessDelay)
		w.run(4096, 64, "lean common", 0)
		w.expectBuilt("lean common in the background")
	})
}

func TestNoGuessStartsWhileTheHostIsBusyOrOnceTheProgramIsGone(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		begin := time.Now()
		w.table.policy.Scheduler.host = load{at: begin.Add(-time.Second), clock: func() time.Duration { return 2 * (time.Second + time.Since(begin)) }}
		w.table.Expect(device.KernelWasCreated)
		w.expectBuilt()

		w.start(All)
		w.table.Expect(device.KernelWasCreated)
		w.table.Close()
		w.expectBuilt()
	})
}

func TestEachLaunchGetsCodeWhosePromisesItKeeps(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.needs = program.SeparateBuffers
		w.start(Tuned)
		w.run(96, 48, "size 48", 0)
		w.run(100, 48, "common", 0)
		w.run(96, 2, "generic", 0)
		w.run(1<<31, 64, "generic", 0)
		if launch, _ := w.choose(96, 48, buffers(program.SmallBuffers)); launch.Kernel != loaded("size 48, overlapping") {
			t.Errorf("overlapping buffers got %v", launch.Kernel)
		}
		w.run(96, 32, "size 32", 0)
		w.run(96, 24, "size 24", 0)
		w.run(96, 16, "size 16", 0)
		w.run(96, 12, "common", 0)
		w.run(96, 48, "size 48", 0)
	})
}

func TestALaunchLosesOnlyThePromisesThatItBreaks(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.needs = program.UsualBuffers
		w.start(Tuned)
		for _, step := range []struct {
			kept program.BufferPromises
			want string
		}{
			{0, "size 48, overlapping, large"},
			{program.SeparateBuffers, "size 48, large"},
			{program.UsualBuffers, "size 48"},
			{program.SmallBuffers, "size 48, overlapping"},
			{program.SeparateBuffers, "size 48, large"},
			{0, "size 48, overlapping, large"},
		} {
			if launch, _ := w.choose(96, 48, buffers(step.kept)); launch.Kernel != loaded(step.want) {
				t.Errorf("got %v, want %s", launch.Kernel, step.want)
			}
		}
	})
}

func TestOneVariantServesAKernelThatIgnoresItsGroups(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.ignoresGroups = true
		w.start(Tuned)
		for _, local := range []uint64{48, 32, 1, 0} {
			w.run(96, local, "size 48", 0)
		}
		if launch, _ := w.choose(96, 48, buffers(program.SmallBuffers)); launch.Kernel != loaded("size 48") {
			t.Errorf("overlapping buffers, which it does not mind, got %v", launch.Kernel)
		}
		w.run(2, 1, "generic", 0)
	})
}

func TestLaunchesOfManyThreadsShareOneBuild(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		var threads sync.WaitGroup
		for range 8 {
			threads.Go(func() { w.run(plainlyLarge, 64, "lean common", 0) })
		}
		threads.Wait()
		w.expectBuilt("lean common")
	})
}

func TestLeanCodeForNarrowGroupsStandsInOnlyAsQuickCodeWould(t *testing.T) {
	for _, isStuck := range []bool{false, true} {
		inWorkshop(t, func(w *workshop) {
			w.hasLongLoops = isStuck
			w.start(All)
			w.run(plainlyLarge, 2, "lean generic", 0)
			w.run(128, 64, map[bool]loaded{true: "lean common", false: "lean generic"}[isStuck], 2*basePrice)
			w.settle()
			w.run(128, 64, "lean common", 0)
			w.run(plainlyLarge, 2, "lean generic", 0)
		})
	}
}

func TestALargeLaunchDoesNotWaitForAGuessWithoutVectors(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		w.table.Expect(device.KernelWasCreated)
		w.table.policy.Scheduler.noteLaunch(&device.Range{Dimensions: 1, Global: [3]uint64{1, 1, 1}})
		time.Sleep(2 * guessDelay)
		w.run(plainlyLarge, 64, "lean common", 0)
	})
}

func TestLaterProcessesDoNotWaitForABuildThatHasFailed(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.failure = failsIn(program.Tuned)
		for _, want := range [][]string{{"lean common"}, {"size 64"}, nil, nil} {
			w.start(All)
			w.run(plainlyLarge, 64, "lean common", 2*worthWaiting)
			w.expectBuilt(want...)
		}
	})
}

func TestLongBuildsOfTunedCodeKeepNoKernelInQuickCode(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(All)
		w.tunedDelay = 30 * time.Second
		w.run(plainlyLarge, 64, "lean common", time.Second)
		w.run(plainlyLarge, 32, "lean common", time.Second)
		w.run(4096, 2, "quick", time.Second/10)
		w.run(4096, 2, "lean generic", 0)
	})
}

type withLocalBuffer struct {
	buffers
	bytes uint64
}

func (a withLocalBuffer) LargestLocalBuffer() uint64 { return a.bytes }

func TestManyGroupsOfOneItemGetCodeWithRoomForTheirLocalBuffers(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.start(Tuned)
		for _, c := range []struct {
			groups, bytes uint64
			want          loaded
		}{{8, 0, "generic"}, {4096, 129, "lone 256"}, {4096, 16, "lone 256"}, {4096, 257, "lone 512"}, {4096, maxLoneLocalBytes + 1, "generic"}} {
			if launch, err := w.choose(c.groups, 1, withLocalBuffer{buffers(program.UsualBuffers), c.bytes}); err != nil || launch.Kernel != c.want {
				w.Errorf("%+v got %v (%v)", c, launch.Kernel, err)
			}
		}
	})
}
