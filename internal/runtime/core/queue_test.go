package core

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/host/rescue"
)

// orderModel knows which commands of a queue must end before the next one starts.
type orderModel struct {
	queue       *Queue
	all, fences []*Event
}

func (o *orderModel) implied(followsAll bool) []*Event {
	if followsAll || !o.queue.options.OutOfOrder {
		return slices.Clone(o.all)
	}
	return slices.Clone(o.fences)
}

func TestNothingStartsBeforeWhatItFollows(t *testing.T) {
	b := newBench(t)
	kernel := b.kernel(program.Value)
	rapid.Check(t, func(t *rapid.T) {
		queues := []*orderModel{{queue: b.newQueue(QueueOptions{})}, {queue: b.newQueue(QueueOptions{OutOfOrder: true})}}
		gates := []*Event{b.context.NewUserEvent(), b.context.NewUserEvent(), b.context.NewUserEvent()}
		events := slices.Clone(gates)
		var predecessors [40][]*Event
		var early atomic.Int32
		verify := func(command uint64) {
			if slices.ContainsFunc(predecessors[command], func(e *Event) bool { return !e.hasEnded() }) {
				early.Add(1)
			}
		}
		b.run = func(launch *device.Launch) error { verify(word(launch, 0)); return nil }

		for command := range uint64(len(predecessors)) {
			on := queues[rapid.IntRange(0, 1).Draw(t, "queue")]
			var after []*Event
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(events)-1), 0, 2).Draw(t, "after") {
				after = append(after, events[i])
			}
			kind := rapid.SampledFrom([]string{"launch", "launch", "marker", "barrier"}).Draw(t, "kind")
			predecessors[command] = append(on.implied(kind != "launch" && after == nil), after...)
			var e *Event
			switch kind {
			case "launch":
				check(kernel.SetValue(0, binary.NativeEndian.AppendUint64(nil, command)))
				e = must(on.queue.Launch(kernel, oneItem, after))
			case "marker":
				e = must(on.queue.Marker(after))
			default:
				e = must(on.queue.Barrier(after))
				on.fences = append(on.fences, e)
			}
			if e.hasEnded() {
				verify(command)
			}
			events, on.all = append(events, e), append(on.all, e)
		}
		for _, gate := range gates {
			go func() { check(gate.Resolve(nil)) }()
		}
		for _, on := range queues {
			check(on.queue.Finish())
			if slices.ContainsFunc(on.all, func(e *Event) bool { return e.Status() != Complete }) {
				t.Error("Finish left a command incomplete")
			}
		}
		if early.Load() > 0 {
			t.Errorf("%d commands started early", early.Load())
		}
	})
}

func TestOutOfOrderCommandsPassABlockedOne(t *testing.T) {
	b := newBench(t)
	queue, kernel, gate := b.newQueue(QueueOptions{OutOfOrder: true}), b.kernel(), b.context.NewUserEvent()
	blocked := must(queue.Launch(kernel, oneItem, []*Event{gate}))
	for range 1000 {
		check(must(queue.Launch(kernel, oneItem, nil)).Wait())
	}
	expectEqual(t, "the blocked command", blocked.Status(), Queued)
	if len(queue.open) > 10 {
		t.Errorf("the queue remembers %d commands", len(queue.open))
	}
	check(gate.Resolve(nil))
	check(queue.Finish())
	expectEqual(t, "the blocked command", blocked.Status(), Complete)
}

func TestLongChainRunsInPlace(t *testing.T) {
	b := newBench(t)
	gate := b.context.NewUserEvent()
	last := must(b.queue.Marker([]*Event{gate}))
	for range 100_000 {
		last = must(b.queue.Marker(nil))
	}
	check(gate.Resolve(nil))
	expectEqual(t, "the last marker", last.Status(), Complete)
}

func TestManyThreadsShareAQueue(t *testing.T) {
	b := newBench(t)
	launches := 0 // the race detector sees it if the queue lets two launches overlap
	b.run = func(*device.Launch) error { launches++; return nil }
	kernel := b.kernel()
	var threads sync.WaitGroup
	for range 8 {
		threads.Go(func() {
			for range 200 {
				must(b.queue.Launch(kernel, oneItem, nil))
			}
			check(b.queue.Finish())
		})
	}
	threads.Wait()
	expectEqual(t, "the number of launches", launches, 1600)
	expectEqual(t, "the number of times that code was generated", b.compiler.generated.Load(), 1)
}

func TestFailureSpreadsUntilTheHostKnows(t *testing.T) {
	b := newBench(t)
	fault := errors.New("fault")
	b.run = func(*device.Launch) error { return fault }
	buffer := b.buffer("old")
	failed := must(b.queue.Launch(b.kernel(), oneItem, nil))
	failed.await(failed.awaited())
	expectEqual(t, "the message", <-b.messages, "kernel k: fault")

	behind := must(b.queue.Write(buffer, 0, []byte("new"), nil))
	expectEqual(t, "the command behind", behind.Status(), Failed)
	expectError(t, b.queue.Finish(), ErrCommandFailed)
	expectError(t, behind.Cause(), fault)

	expectError(t, b.queue.Finish(), nil)
	b.expectContents(buffer, "old")
	expectError(t, must(b.queue.Marker([]*Event{failed})).Wait(), ErrCommandFailed)
}

func TestUserEvents(t *testing.T) {
	b := newBench(t)
	gate, cause := b.context.NewUserEvent(), errors.New("cancelled")
	expectEqual(t, "a new user event", gate.Status(), Submitted)
	buffer := b.buffer("old")
	write := must(b.queue.Write(buffer, 0, []byte("new"), []*Event{gate}))
	expectError(t, write.Resolve(nil), ErrInvalidEvent)
	check(gate.Resolve(cause))
	expectError(t, gate.Resolve(nil), ErrInvalidOperation)
	expectError(t, WaitAll([]*Event{write}), ErrCommandFailed)
	expectError(t, write.Cause(), cause)
	b.expectContents(buffer, "old")

	foreign := newBench(t).context.NewUserEvent()
	expectError(t, errorOf(b.queue.Marker([]*Event{foreign})), ErrInvalidContext)
	expectError(t, WaitAll([]*Event{gate, foreign}), ErrInvalidContext)
}

func TestCallbacksComeInOrderAndMayEnqueue(t *testing.T) {
	b := newBench(t)
	gate := b.context.NewUserEvent()
	launch := must(b.queue.Launch(b.kernel(), oneItem, []*Event{gate}))
	calls := make(chan Status, 4)
	for _, status := range []Status{Complete, Submitted, Running} {
		launch.OnStatus(status, func() {
			check(must(b.queue.Marker(nil)).Wait())
			calls <- status
		})
	}
	expectEqual(t, "the number of early calls", len(calls), 0)
	check(gate.Resolve(nil))
	for _, want := range []Status{Submitted, Running, Complete} {
		expectEqual(t, "the callback", <-calls, want)
	}
	launch.OnStatus(Running, func() { calls <- Running })
	expectEqual(t, "the number of calls for a past status", len(calls), 1)
}

func TestProfiling(t *testing.T) {
	b := newBench(t)
	queue, gate := b.newQueue(QueueOptions{Profiling: true}), b.context.NewUserEvent()
	events := []*Event{
		must(queue.Launch(b.kernel(), oneItem, []*Event{gate})),
		must(queue.Write(b.buffer("a"), 0, []byte("b"), nil)),
		must(queue.Marker(nil)),
	}
	expectError(t, errorOf(events[0].Profile()), ErrNoProfile)
	check(gate.Resolve(nil))
	check(queue.Finish())
	for i, e := range events {
		p := must(e.Profile())
		if !slices.IsSorted([]time.Duration{1, p.Queued, p.Submitted, p.Started, p.Ended, p.Completed}) {
			t.Errorf("the times of command %d are out of order: %+v", i, p)
		}
	}
	expectEqual(t, "the number of children", events[0].Children(), 3)
	expectError(t, errorOf(gate.Profile()), ErrNoProfile)
	expectError(t, errorOf(must(b.queue.Marker(nil)).Profile()), ErrNoProfile)
}

func TestPanicsFailOnlyTheirCommands(t *testing.T) {
	b := newBench(t)
	broken := func() error { panic("broken") }
	for _, enqueue := range []func() (*Event, error){
		func() (*Event, error) { return b.queue.enqueueTransfer(transfer{1, broken}, nil) },
		func() (*Event, error) { return b.queue.enqueueTransfer(transfer{inPlaceBytes + 1, broken}, nil) },
		func() (*Event, error) { return b.queue.Call(func() { check(broken()) }, nil) },
	} {
		expectError(t, must(enqueue()).Wait(), ErrCommandFailed)
		expectEqual(t, "the message", <-b.messages, rescue.ErrPanic.Error()+": broken")
	}
	gate := b.context.NewUserEvent()
	gate.OnStatus(Complete, func() { check(broken()) })
	check(gate.Resolve(nil))
	expectEqual(t, "the message", <-b.messages, rescue.ErrPanic.Error()+": broken")
	b.expectContents(b.buffer("fine"), "fine")
}
