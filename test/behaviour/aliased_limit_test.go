package behaviour

import (
	"math"
	"slices"
	"testing"
)

func TestALoopGivesWayWhoseLimitIsClearedThroughAnotherArgument(t *testing.T) {
	const items = 64
	eachCPURig(t, "aliased_limit.cl", bothCompilers, func(t *testing.T, r *rig) {
		// With separate buffers the loops only count, and that launch makes the code that takes them to be so.
		for _, isAliased := range []bool{false, true} {
			limits := r.buffer(slices.Repeat([]int32{3, 0}, items))
			same := r.buffer(slices.Repeat([]int32{0, math.MaxInt32}, items))
			if isAliased {
				limits = same
			}
			done := make([]int32, items)
			r.run("wait_for_the_next", line(items, items), done, limits, same)
			expectEqual(t, "the items that are done", done, slices.Repeat([]int32{1}, items))
		}
	})
}
