package behaviour

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"brood/internal/runtime/core"
)

// The awaited launch needs the other, so a worker must get to run that even if there is only one.
func TestWaitingThreadRunsOnlyWhatItWaitsFor(t *testing.T) {
	eachCPURig(t, "wait.cl", onlyPlain, func(t *testing.T, r *rig) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		shared, turn, number := r.queue, r.buffer([]int32{0}), 0
		first, second := must(r.context.NewQueue(r.device, core.QueueOptions{})), must(r.context.NewQueue(r.device, core.QueueOptions{}))
		for name, c := range map[string]struct {
			own, other *core.Queue
			wait       func(own launch) error
		}{
			"Finish":               {first, second, func(launch) error { return first.Finish() }},
			"a read":               {first, second, func(launch) error { return must(first.Read(turn, 0, make([]byte, 4), nil)).Wait() }},
			"an event":             {shared, shared, launch.wait},
			"a marker of an event": {shared, shared, func(own launch) error { return must(first.Marker([]*core.Event{own.Event})).Wait() }},
		} {
			for range 50 {
				number++
				var own, other launch
				starts := []func(){
					func() { r.queue = c.own; own = r.start("await_turn", oneItem, turn, number) },
					func() { r.queue = c.other; other = r.start("give_turn", oneItem, turn, number) },
				}
				starts[number%2]()
				starts[1-number%2]()
				check(c.wait(own))
				ended := make(chan struct{})
				other.OnStatus(core.Complete, func() { close(ended) })
				<-ended
				if expectWords(t, other.Cause(), "give_turn"); r.noticeThread == unix.Gettid() {
					t.Fatalf("the thread that waited for %s ran another launch", name)
				}
			}
		}
	})
}
