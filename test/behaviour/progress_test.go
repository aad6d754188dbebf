package behaviour

import (
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"brood/internal/runtime/core"
)

func eachOrder(chosen, rest []int, try func([]int)) {
	if len(rest) == 0 {
		try(chosen)
	}
	for i, next := range rest {
		eachOrder(append(chosen, next), slices.Concat(rest[:i], rest[i+1:]), try)
	}
}

// Each stage has more groups than there are workers, and an in-order queue of its own.
func TestStagesOnTheirOwnQueuesStreamInEveryOrder(t *testing.T) {
	const packets = 480
	eachCPURig(t, "stream.cl", bothCompilers, func(t *testing.T, r *rig) {
		for _, capacity := range []int{1, 3, 16, 1024} {
			pipes := []*core.Pipe{r.pipe(4, capacity), r.pipe(4, capacity), r.pipe(4, capacity)}
			seen := make([]int32, packets)
			subGroupsThatFit := line(packets, capacity)
			if capacity >= 16 {
				subGroupsThatFit = line(packets, 40)
			}
			stages := []func() launch{
				func() launch { return r.start("source", line(packets, 20), pipes[0], 1) },
				func() launch { return r.start("relay_by_sub_group", subGroupsThatFit, pipes[0], pipes[1]) },
				func() launch { return r.start("relay_by_item", line(packets, 24), pipes[1], pipes[2]) },
				func() launch { return r.start("sink", line(packets, 32), pipes[2], seen, -1) },
			}
			eachOrder(nil, []int{0, 1, 2, 3}, func(order []int) {
				clear(seen)
				var launches []launch
				for _, stage := range order {
					r.queue = must(r.context.NewQueue(r.device, core.QueueOptions{}))
					launches = append(launches, stages[stage]())
				}
				waitForAll(launches)
				if expectEqual(t, "the counts of packets", seen, slices.Repeat([]int32{1}, packets)); t.Failed() {
					t.Fatalf("with pipes of %d packets, in the order %v", capacity, order)
				}
			})
		}
	})
}

func pagesTouched() int64 {
	var usage unix.Rusage
	check(unix.Getrusage(unix.RUSAGE_SELF, &usage))
	return usage.Minflt
}

func TestFiveStagesStreamAHundredMillionPacketsInConstantMemory(t *testing.T) {
	if *gpuOnly {
		t.Skip("a GPU does not stream")
	}
	r := newRig(t, "stream.cl", plainCPU)
	pipes := []*core.Pipe{r.pipe(4, 1024), r.pipe(4, 1024), r.pipe(4, 1024), r.pipe(4, 1024)}
	stream := func(packets int) {
		items, sums := line(packets, 256), make([]int32, 2)
		launches := []launch{r.start("source", items, pipes[0], 1)}
		for i := range 3 {
			launches = append(launches, r.start("relay", items, pipes[i], pipes[i+1], 1))
		}
		waitForAll(append(launches, r.start("balance", items, pipes[3], sums)))
		expectEqual(t, "the sums of hashes", sums, []int32{0, 0})
	}
	stream(100_000)
	before := pagesTouched()
	stream(100_000_000)
	// The packets would fill 100,000 pages.
	if pages := pagesTouched() - before; pages > 1000 {
		t.Errorf("the stream touched %d new pages", pages)
	}
}
