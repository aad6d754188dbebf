package behaviour

import (
	"testing"

	"brood/internal/runtime/core"
)

var nullBuffer *core.Buffer

// The device queue holds 2^21 small children, or 2^11 large ones.
const manySmall, manyLarge = 2_400_000, 2_400

func TestOneGroupMayLaunchMoreChildrenThanTheQueueHolds(t *testing.T) {
	eachCPURig(t, "flood.cl", onlyPlain, func(_ *testing.T, r *rig) {
		r.expect("small", oneItem, []int32{manySmall, 0}, manySmall)
		r.expect("small", line(60, 60), []int32{manySmall, 0}, manySmall/60)
		r.expect("large", oneItem, []int32{manyLarge, 0}, manyLarge)
		r.expect("large", line(60, 20), []int32{manyLarge, 0}, manyLarge/60)
		r.expect("large_with_grandchildren", oneItem, []int32{manyLarge, 0}, manyLarge)
		r.expect("large_and_yielding", oneItem, []int32{manyLarge, 0, 0}, manyLarge)
		r.expect("in_order", oneItem, []int32{manySmall / 2, 0}, manySmall/2)
		r.expect("nested", oneItem, []int32{manySmall, 0}, manySmall/40, 40)
		r.expect("nested", oneItem, []int32{manySmall, 0}, manySmall/4, 4)
	})
}

func TestChildrenThatRunEarlyCannotHoldUpTheirParent(t *testing.T) {
	eachCPURig(t, "flood.cl", onlyPlain, func(t *testing.T, r *rig) {
		r.expect("awaited", oneItem, []int32{manySmall, 0, 1}, manySmall)
		r.expect("sharing_a_pipe", oneItem, []int32{manySmall, 0, 1}, manySmall, r.pipe(4, 1000))

		out := make([]int32, 2)
		expectWords(t, r.failure("with_a_fault", oneItem, out, manySmall, nullBuffer), "with_a_fault.block", "null pointer")
		expectEqual(t, "the other children, and the refusals", out, []int32{manySmall, 0})
	})
}
