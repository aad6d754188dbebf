package behaviour

import (
	"slices"
	"testing"
)

func TestOneItemFillsAndDrainsAPipeExactly(t *testing.T) {
	eachRig(t, "lease.cl", bothCompilers, func(_ *testing.T, r *rig) {
		pipe := r.pipe(4, 300)
		for range 3 {
			r.expect("fill_and_drain", oneItem, []int32{300, 300, 0}, pipe, pipe)
		}
	})
}

// The two at each end take the pipes in opposite orders, so each may want what the other holds.
func TestLoopingItemsShareTheEndsOfPipes(t *testing.T) {
	const each = 20_000
	eachCPURig(t, "lease.cl", onlyPlain, func(t *testing.T, r *rig) {
		for _, capacity := range slices.Repeat([]int{7, 1000, 2 * each}, 5) {
			one, other, seen := r.pipe(4, capacity), r.pipe(4, capacity), r.buffer(make([]int32, 2*each))
			waitForAll([]launch{
				r.start("deal", oneItem, one, other, 0, each),
				r.start("deal", oneItem, other, one, each, each),
				r.start("tally", oneItem, seen, one, other, each),
				r.start("tally", oneItem, seen, other, one, each),
			})
			expectEqual(t, "the counts of the values", r.read(seen), slices.Repeat([]int32{1}, 2*each))
		}
	})
}
