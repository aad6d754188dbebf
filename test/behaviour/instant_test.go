package behaviour

import (
	"sync"
	"testing"

	"brood/internal/runtime/core"
)

// ticker launches one kernel again and again on an in-order queue, over a range with edges.
type ticker struct {
	*rig
	kernel *core.Kernel
	counts *core.Buffer
}

const tickWidth, tickHeight, tickGroup = 21, 3, 8

func newTicker(r *rig, options core.QueueOptions) ticker {
	r.queue = must(r.context.NewQueue(r.device, options))
	k := ticker{r, must(r.program.NewKernel("tick")), r.buffer(make([]int32, tickWidth*tickHeight))}
	r.Cleanup(k.kernel.Release)
	check(k.kernel.SetBuffer(0, k.counts))
	check(k.kernel.SetValue(1, make([]byte, 4)))
	return k
}

func (k ticker) tick(after ...*core.Event) *core.Event {
	return must(k.queue.Launch(k.kernel, core.NDRange{Global: []uint64{tickWidth, tickHeight}, Local: []uint64{tickGroup, 2}}, after))
}

func (k ticker) warmUp() (ticks int) {
	for range 100 {
		check(k.tick().Wait())
	}
	return 100
}

func (k ticker) expectTicks(ticks int) {
	k.Helper()
	expectEqual(k, "the counts", k.read(k.counts), series(tickWidth*tickHeight, func(i int) int { return ticks * (i%tickWidth%tickGroup + 1) }))
}

func TestShortLaunchesOfManyThreadsTakeTurns(t *testing.T) {
	eachCPURig(t, "instant.cl", onlyPlain, func(_ *testing.T, r *rig) {
		k := newTicker(r, core.QueueOptions{})
		ticks := k.warmUp()
		var threads sync.WaitGroup
		for range 4 {
			threads.Go(func() {
				for range 2000 {
					k.tick()
				}
			})
		}
		threads.Wait()
		k.expectTicks(ticks + 4*2000)
	})
}

func TestAShortLaunchWaitsForEarlierCommands(t *testing.T) {
	eachCPURig(t, "instant.cl", onlyPlain, func(t *testing.T, r *rig) {
		k := newTicker(r, core.QueueOptions{Profiling: true})
		ticks, gate := k.warmUp(), r.context.NewUserEvent()
		waiting, behind := k.tick(gate), k.tick()
		expectEqual(t, "the statuses", []core.Status{waiting.Status(), behind.Status()}, []core.Status{core.Queued, core.Queued})
		check(gate.Resolve(nil))
		check(behind.Wait())
		last := k.tick()
		check(last.Wait())
		if before, p := must(behind.Profile()), must(last.Profile()); p.Queued < before.Ended || p.Started < p.Queued || p.Completed <= p.Started {
			t.Errorf("the times %+v do not follow %+v", p, before)
		}
		k.expectTicks(ticks + 3)
	})
}

func TestAShortLaunchThatFaultsFailsThoseBehindIt(t *testing.T) {
	eachCPURig(t, "instant.cl", onlyPlain, func(t *testing.T, r *rig) {
		k := newTicker(r, core.QueueOptions{})
		ticks := k.warmUp()
		check(k.kernel.SetValue(1, []byte{0, 1, 0, 0}))
		faulty := k.tick()
		check(k.kernel.SetValue(1, make([]byte, 4)))
		expectWords(t, k.tick().Wait(), "kernel tick", "work-group")
		expectWords(t, faulty.Wait(), "kernel tick", "work-group")
		k.expectTicks(ticks + k.warmUp())
	})
}
