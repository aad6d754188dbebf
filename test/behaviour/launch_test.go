package behaviour

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"brood/internal/device/cpu"
	"brood/internal/runtime/core"
)

func TestEveryItemRunsOnceWithTheRightIds(t *testing.T) {
	ranges := []core.NDRange{
		line(1, 1), line(5, 64), line(100003, 1), line(100003, 48),
		{Global: []uint64{10007}},
		{Global: []uint64{3, 1009}},
		{Global: []uint64{67, 31, 5}},
		{Global: []uint64{67, 31, 5}, Local: []uint64{8, 4, 2}, Offset: []uint64{1, 1 << 40, 3}},
	}
	eachRig(t, "launch.cl", bothCompilers, func(_ *testing.T, r *rig) {
		for _, extent := range ranges {
			r.expect("visit", extent, slices.Repeat([]int32{1}, itemsOf(extent)))
		}
	})
}

func TestManyThreadsLaunchAtOnce(t *testing.T) {
	eachRig(t, "launch.cl", onlyPlain, func(_ *testing.T, r *rig) {
		var hosts sync.WaitGroup
		for host := range 6 {
			hosts.Go(func() {
				for i := range 200 {
					items := 1 + i*i*host%3000
					r.expect("visit", line(items, 16), slices.Repeat([]int32{1}, items))
				}
			})
		}
		hosts.Wait()
	})
}

func TestLaunchesEndWithoutAnybodyWaiting(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRig(t, "launch.cl", open)
		for range 100 {
			visits := make([]int32, 100)
			l := r.start("visit", line(len(visits), 10), visits)
			for l.Status() != core.Complete {
				runtime.Gosched()
			}
			check(l.wait())
			expectEqual(t, "visits", visits, slices.Repeat([]int32{1}, len(visits)))
		}
	})
}

func TestGroupsThatWaitForOthersFinish(t *testing.T) {
	eachRig(t, "launch.cl", bothCompilers, func(_ *testing.T, r *rig) {
		r.expect("after_earlier_group", line(2000*4, 4), series(2000, func(i int) int { return i + 1 }))
		r.expect("all_groups_meet", line(8, 1), []int32{8})
	})
}

func TestAGroupMayWaitForTheNext(t *testing.T) {
	eachCPURig(t, "launch.cl", bothCompilers, func(_ *testing.T, r *rig) {
		r.expect("after_next_group", line(370, 1), series(370, func(int) int { return 1 }))
	})
}

func TestDivergedGroupFailsTheLaunch(t *testing.T) {
	eachCPURig(t, "launch.cl", bothCompilers, func(t *testing.T, r *rig) {
		err := r.start("diverge_in_group_2", line(256, 64), make([]int32, 4)).wait()
		expectWords(t, err, "diverge_in_group_2", "(2, 0, 0)", "barrier")
		r.expect("visit", oneItem, []int32{1})
	})
}

func TestKernelsShareTheProgramsVariables(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRig(t, "launch.cl", open)
		r.expect("add_to_variable", oneItem, []int32{41})
		r.expect("read_variable", oneItem, []int32{41})
	})
}

func TestPrintfWritesBeforeTheLaunchIsDone(t *testing.T) {
	eachRig(t, "launch.cl", bothCompilers, func(t *testing.T, r *rig) {
		r.expect("print", line(2, 1), []int32{0})
		got := slices.Sorted(strings.Lines(r.take(&r.output)))
		expectEqual(t, "lines", got, []string{"item 0 1.50,-2.00,0.25 0xa,0xff\n", "item 1 1.50,-2.00,0.25 0xa,0xff\n"})
	})
}

func TestFullPrintfBufferIsReported(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRig(t, "launch.cl", open)
		r.expect("print_too_much", oneItem, []int32{1})
		expectWords(t, r.take(&r.notices), "print_too_much", "printf")
	})
}

func TestNarrowestInstructionSetHasItsLibraryCalls(t *testing.T) {
	newRig(t, "launch.cl", onCPU(cpu.Options{Lanes: 4})).expect("round_and_halve", oneItem, []int32{3, 13, 0x4300, 7}, 7)
}
