package behaviour

import (
	"errors"
	"math/rand/v2"
	"sync"
	"testing"

	"brood/internal/runtime/core"
)

// record makes a finished recording of what enqueue gives its queue.
func (r *rig) record(options core.QueueOptions, enqueue func(q *core.Queue)) *core.Recording {
	recording := must(r.context.NewQueue(r.device, options)).NewRecording()
	r.Cleanup(recording.Release)
	enqueue(recording.Queue())
	check(recording.Finish())
	return recording
}

// recordTicks needs the ticker's queue, but leaves it as it was.
func (k ticker) recordTicks(enqueue func()) *core.Recording {
	own := k.queue
	defer func() { k.queue = own }()
	return k.record(core.QueueOptions{}, func(q *core.Queue) {
		k.queue = q
		enqueue()
	})
}

// randomGraph draws a ticket for each slot, and returns the pairs of slots that must be in order.
func (l lottery) randomGraph(random *rand.Rand, q *core.Queue, slots int, isInOrder bool) (pairs [][2]int) {
	events, fence := []*core.Event{nil}, 0
	for slot := 1; slot <= slots; slot++ {
		if isInOrder || random.IntN(8) == 0 {
			fence = slot - 1
			if !isInOrder {
				must(q.Barrier(nil))
			}
		}
		for earlier := 1; earlier <= fence; earlier++ {
			pairs = append(pairs, [2]int{earlier, slot})
		}
		var after []*core.Event
		for range random.IntN(min(slot, 3)) {
			earlier := 1 + random.IntN(slot-1)
			after, pairs = append(after, events[earlier]), append(pairs, [2]int{earlier, slot})
		}
		events = append(events, l.launch(q, []string{"draw", "draw", "draw_in_child"}[random.IntN(3)], slot, after...))
	}
	return pairs
}

func TestAReplayKeepsTheRecordedOrderOnAnyQueue(t *testing.T) {
	const slots = 24
	eachRig(t, "order.cl", onlyPlain, func(t *testing.T, r *rig) {
		for seed := range uint64(8) {
			l, pairs := newLottery(r, slots+2), [][2]int(nil)
			recorded := core.QueueOptions{OutOfOrder: seed&1 != 0}
			recording := r.record(recorded, func(q *core.Queue) {
				pairs = l.randomGraph(rand.New(rand.NewPCG(seed, 0)), q, slots, !recorded.OutOfOrder)
			})
			for slot := 1; slot <= slots; slot++ {
				pairs = append(pairs, [2]int{slots + 1, slot}, [2]int{slot, slots + 2})
			}
			q := l.newQueue(core.QueueOptions{OutOfOrder: seed&2 != 0, Profiling: seed&4 != 0})
			for round := range int32(3) {
				gate := r.context.NewUserEvent()
				if round > 0 {
					check(gate.Resolve(nil))
				}
				last := l.launch(q, "draw", slots+2, must(q.Replay(recording, []*core.Event{l.launch(q, "draw", slots+1, gate)})))
				if round == 0 {
					check(gate.Resolve(nil))
				}
				check(last.Wait())
				tickets := l.read(l.tickets)
				expectEqual(t, "the draws", tickets[:1], []int32{(round + 1) * (slots + 2)})
				for _, pair := range pairs {
					if tickets[pair[0]] >= tickets[pair[1]] {
						t.Fatalf("seed %d: slot %d must come before slot %d, but the tickets are %v", seed, pair[0], pair[1], tickets)
					}
				}
			}
		}
	})
}

func TestReplaysOfManyThreadsDoNotInterleave(t *testing.T) {
	eachRig(t, "instant.cl", onlyPlain, func(_ *testing.T, r *rig) {
		k := newTicker(r, core.QueueOptions{})
		ticks, saved := k.warmUp(), r.emptyBuffer(k.counts.Size())
		// Any tick between the two copies is lost.
		recording := k.recordTicks(func() {
			k.tick()
			must(k.queue.Copy(k.counts, 0, saved, 0, saved.Size(), nil))
			k.tick()
			must(k.queue.Copy(saved, 0, k.counts, 0, saved.Size(), nil))
		})
		var threads sync.WaitGroup
		for range 4 {
			threads.Go(func() {
				for range 200 {
					must(k.queue.Replay(recording, nil))
					k.tick()
				}
			})
		}
		threads.Wait()
		k.expectTicks(ticks + 4*2*200)
	})
}

func TestAReplayStopsAtAFailureAndIsTimedAsOne(t *testing.T) {
	eachCPURig(t, "instant.cl", onlyPlain, func(t *testing.T, r *rig) {
		k := newTicker(r, core.QueueOptions{Profiling: true})
		ticks := k.warmUp()
		sound := k.recordTicks(func() { k.tick(k.tick()) })
		faulty := k.recordTicks(func() {
			k.tick()
			check(k.kernel.SetValue(1, []byte{0, 1, 0, 0}))
			k.tick()
			check(k.kernel.SetValue(1, make([]byte, 4)))
			k.tick()
		})
		for _, isGated := range []bool{false, true} {
			gate := r.context.NewUserEvent()
			if !isGated {
				check(gate.Resolve(nil))
			}
			before := k.tick(gate)
			timed, failed := must(k.queue.Replay(sound, nil)), must(k.queue.Replay(faulty, nil))
			if isGated {
				check(gate.Resolve(nil))
			}
			expectWords(t, failed.Wait(), "kernel tick", "work-group")
			if p := must(timed.Profile()); p.Started < must(before.Profile()).Ended || p.Started < p.Queued || p.Ended <= p.Started {
				t.Errorf("the times are %+v", p)
			}
			ticks += 4
			k.expectTicks(ticks)
		}
		refused := r.context.NewUserEvent()
		check(refused.Resolve(errors.New("no")))
		expectWords(t, must(k.queue.Replay(sound, []*core.Event{refused})).Wait(), "no")
		k.expectTicks(ticks)
	})
}

func TestAReplayReachesTheDriverWithNoWait(t *testing.T) {
	needStandIn(t)
	l := newLottery(newRig(t, "order.cl", plainGPU), 1)
	recording := l.record(core.QueueOptions{}, func(q *core.Queue) {
		for range 100 {
			l.launch(q, "draw", 1)
		}
	})
	q := l.newQueue(core.QueueOptions{})
	expectCalls(t, "two replays", map[string]tally{"launch": {calls: 200}, "wait": {}}, func() {
		must(q.Replay(recording, nil))
		must(q.Replay(recording, nil))
	})
	check(q.Finish())
	expectEqual(t, "the tickets", l.read(l.tickets), []int32{200, 200})
}
