package behaviour

import (
	"slices"
	"testing"

	"brood/internal/device/cpu"
	"brood/internal/device/nvidia"
)

// The values of OpenCL C's constants.
const (
	noWait, waitKernel, waitWorkGroup = 0, 1, 2

	outOfResources  = -5
	invalidArgSize  = -51
	invalidWaitList = -57
	invalidQueue    = -102
	invalidRange    = -160
	queueFull       = -161
)

func TestChildrenGetTheirCapturesRangesAndLocalMemory(t *testing.T) {
	eachRig(t, "enqueue.cl", bothCaptures, func(_ *testing.T, r *rig) {
		r.expect("fan_out", line(5000, 64), series(5000, func(i int) int { return i % 40 * (i%40 + 1) / 2 }))
		r.expect("large_captures", oneItem, series(300, func(i int) int { return i + 10 }))
		r.expect("ranges", oneItem, slices.Repeat([]int32{3}, 37*11*3))
		r.expect("local_buffers", oneItem, series(200, func(i int) int { return 1000 + i/50*50 + 49 - i%50 }))
	})
}

func TestChildrenStartAfterTheirParentWhateverTheFlag(t *testing.T) {
	eachRig(t, "enqueue.cl", bothCaptures, func(t *testing.T, r *rig) {
		for _, flags := range []int{noWait, waitKernel, waitWorkGroup} {
			counts := r.results("children_come_last", line(4000, 40), 2+100, flags)
			expectEqual(t, "children on time and early", counts[:2], []int32{4000, 0})
		}
	})
}

// With this many children, some start before the parent has ended.
func TestChildrenWaitForTheirWholeGroup(t *testing.T) {
	eachCPURig(t, "enqueue.cl", bothCaptures, func(t *testing.T, r *rig) {
		const items = 48 * 20_000
		expectEqual(t, "early children", r.results("children_follow_unseen_groups", line(items, 48), 1+items)[:1], []int32{0})
	})
}

func TestChainsAndTreesRunWhole(t *testing.T) {
	eachRig(t, "enqueue.cl", bothCaptures, func(t *testing.T, r *rig) {
		r.expect("chain", oneItem, []int32{1001}, 1000)
		r.expect("chain_with_events", oneItem, []int32{1001}, 1000)
		refused := []int32{0}
		if children := r.run("tree", oneItem, refused, 4); children != 11_110 || refused[0] != 0 {
			t.Errorf("the tree had %d launches, and refusals: %v", children, refused)
		}
	})
}

// Each of these makes more launches than the device queue could hold at once.
func TestLongChainsAndLargeTreesRunInBoundedMemory(t *testing.T) {
	const many = 2_500_000
	eachCPURig(t, "enqueue.cl", onlyPlain, func(t *testing.T, r *rig) {
		r.expect("chain", oneItem, []int32{many + 1}, many)
		r.expect("chain_with_events", oneItem, []int32{many + 1}, many)
		r.expect("flood", line(many, 100), []int32{0, many}, noWait)
		r.expect("flood", line(many, 100), []int32{0, many}, waitWorkGroup)
		refused := []int32{0}
		if children := r.run("tree", oneItem, refused, 7); children != 11_111_110 || refused[0] != 0 {
			t.Errorf("the tree had %d launches, and refusals: %v", children, refused)
		}
	})
}

func TestFullQueueRefusesMoreAndLosesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		open     opener
		children int
		limit    string
	}{
		"cpu": {onCPU(cpu.Options{Workers: 2}), 2_500_000, "256 MiB"},
		"gpu": {onGPU(nvidia.Options{QueueBytes: 1 << 20}), 50_000, "1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "enqueue.cl", c.open)
			out := make([]int32, 2)
			children := r.run("flood", line(c.children, 100), out, waitKernel)
			expectEqual(t, "the error and the count", out, []int32{queueFull, int32(children)})
			expectWords(t, r.take(&r.notices), "flood", c.limit)
			r.expect("large_captures", oneItem, series(300, func(i int) int { return i + 10 }))
		})
	}
}

func TestLaunchesThatWaitForEachOtherFinish(t *testing.T) {
	eachCPURig(t, "enqueue.cl", bothCaptures, func(_ *testing.T, r *rig) {
		r.expect("wait_for_child", oneItem, []int32{1})
		r.expect("wait_for_child", line(100, 1), []int32{1})
		r.expect("wait_for_later_siblings", oneItem, []int32{200}, 200)
	})
}

func TestChildThatEnqueuesItselfLetsItsSiblingRun(t *testing.T) {
	eachRig(t, "enqueue.cl", bothCaptures, func(_ *testing.T, r *rig) {
		r.expect("poll_for_sibling", oneItem, []int32{1})
	})
}

func TestBadOperandsGiveTheSpecsCodes(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		newRig(t, "enqueue.cl", open).expect("bad_operands", oneItem, []int32{
			0, invalidQueue, invalidRange, invalidRange, invalidRange,
			invalidWaitList, invalidWaitList, invalidWaitList, invalidWaitList, invalidArgSize, outOfResources, 0, 0,
		})
	})
}

func TestMissingDefaultQueueIsExplained(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRigWithoutQueue(t, "enqueue.cl", open)
		r.expect("report_enqueue", oneItem, []int32{invalidQueue})
		expectWords(t, r.take(&r.notices), "report_enqueue", "CL_QUEUE_ON_DEVICE_DEFAULT")
	})
}

func TestFailuresReachTheHostAndStopOnlyWhatDependsOnThem(t *testing.T) {
	eachRig(t, "enqueue.cl", bothCaptures, func(t *testing.T, r *rig) {
		for status, words := range map[int]string{-1: "set to an error", 1: "nothing can complete"} {
			ran := make([]int32, 3)
			expectWords(t, r.start("wait_for_user_event", oneItem, ran, status).wait(), "wait_for_user_event", words)
			expectEqual(t, "the children that ran", ran, []int32{0, 0, 1})
		}
		r.expect("wait_for_user_event", oneItem, []int32{1, 1, 1}, 0)
	})
}

func TestDivergedGrandchildFailsItsAncestors(t *testing.T) {
	eachCPURig(t, "enqueue.cl", bothCaptures, func(t *testing.T, r *rig) {
		ran := make([]int32, 3)
		expectWords(t, r.start("failing_grandchild", oneItem, ran).wait(), "failing_grandchild", "barrier")
		expectEqual(t, "the waiters that ran", ran[:1], []int32{0})
		r.expect("wait_for_user_event", oneItem, []int32{1, 1, 1}, 0)
	})
}

func TestProfileOfAChildIncludesItsDescendants(t *testing.T) {
	eachRig(t, "enqueue.cl", bothCaptures, func(t *testing.T, r *rig) {
		for _, kernel := range []string{"profile", "profile_afterwards"} {
			expectEqual(t, "results", r.results(kernel, oneItem, 6, r.deviceQueue(true))[:2], []int32{1, 101})
		}
	})
}
