package behaviour

import (
	"math/rand/v2"
	"slices"
	"testing"

	"brood/internal/runtime/core"
)

// Ranges have edges, pipes wrap round, and some calls find no room or no packet.
func TestFixedRateCallsMoveEachPacketOnce(t *testing.T) {
	eachCPURig(t, "fixed_rate.cl", onlyPlain, func(t *testing.T, r *rig) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, way := range slices.Repeat([]string{"plainly", "by_item", "by_group"}, 12) {
			width, height, each := 1+random.IntN(3000), 1+random.IntN(5), 1+random.IntN(3)
			if way == "plainly" {
				each = 1
			}
			extent := core.NDRange{Global: []uint64{uint64(width), uint64(height)}, Local: []uint64{1 + random.Uint64N(100), 1 + random.Uint64N(2)}}
			items := width * height
			capacity := items*each + random.IntN(items*each) - random.IntN(2)*random.IntN(items*each)
			pipe := r.pipe(4, capacity)
			for range 3 {
				written := items - int(r.results("write_"+way, extent, 1, pipe, each)[0])
				r.expect("packets", oneItem, []int32{int32(written * each)}, pipe)
				if fitting := min(items, capacity/each); written != fitting && (way != "by_group" || fitting == items) {
					t.Fatalf("%s, %v: %d items wrote, where %d fit", way, extent, written, fitting)
				}
				seen := make([]int32, 1+items)
				read := items - int(r.results("read_"+way, extent, 1, seen, pipe, each)[0])
				// A group at the edge may have taken what a whole one needed.
				r.expect("read_plainly", line(1+(written-read)*each, 1), []int32{1}, seen, pipe, 0)
				expectSeen(t, seen, written, each)
			}
		}
	})
}

// expectSeen checks that some writers' packets all came, and no others.
func expectSeen(t *testing.T, seen []int32, writers, each int) {
	t.Helper()
	expectEqual(t, "the counts of the packets", slices.DeleteFunc(seen, func(count int32) bool { return count == 0 }),
		slices.Repeat([]int32{int32(each)}, writers))
}

func TestCallsThatVaryReserveNothingAhead(t *testing.T) {
	const items = 64 << 6
	eachCPURig(t, "fixed_rate.cl", onlyPlain, func(_ *testing.T, r *rig) {
		for _, name := range []string{"write_if_odd", "write_by_odd_items", "write_by_odd_groups"} {
			pipe := r.pipe(4, 2*items)
			r.run(name, line(items, 64), pipe)
			r.run(name, line(items, 64), pipe)
			r.expect("packets", oneItem, []int32{items}, pipe)
		}
	})
}

func TestABoundsTestLimitsWhatIsReservedAhead(t *testing.T) {
	const offset, items = 64, 64 << 6
	eachCPURig(t, "fixed_rate.cl", onlyPlain, func(_ *testing.T, r *rig) {
		extent := core.NDRange{Offset: []uint64{offset}, Global: []uint64{items}, Local: []uint64{64}}
		for _, bound := range []int{offset, 127, 128, 1023, 1024, 1025, 3000, offset + items - 1} {
			for name, want := range map[string]int{
				"write_below": bound - offset, "write_up_to": bound + 1 - offset, "write_below_size": bound - offset,
				"write_from": offset + items - bound, "write_below_640": 640 - offset, "write_evens_below": (bound + 1 - offset) / 2,
			} {
				// A reservation that the first launch left open would hold back the second's packets.
				pipe := r.pipe(4, 4*items)
				r.run(name, extent, pipe, bound)
				r.run(name, extent, pipe, bound)
				r.expect("packets", oneItem, []int32{int32(2 * want)}, pipe)
			}
		}
	})
}

func TestAFaultLosesNoPacketThatWasReservedAhead(t *testing.T) {
	const items = 64 << 10
	eachCPURig(t, "fixed_rate.cl", onlyPlain, func(t *testing.T, r *rig) {
		pipe := r.pipe(4, items+1000)
		for _, culprit := range []int{70, 5000, 30_000, 40_000} {
			r.expect("write_plainly", line(items, 64), []int32{0}, pipe, 0)
			seen := make([]int32, 1+items)
			expectWords(t, r.start("read_and_fault", line(items, 64), seen, pipe, culprit).wait(), "read_and_fault")
			r.results("read_plainly", line(items, 64), 1, seen, pipe, 0)
			expectSeen(t, seen, items, 1)
		}
	})
}

func TestPacketsAreThereOnceTheirWritersHaveSignalled(t *testing.T) {
	const items = 256
	eachCPURig(t, "fixed_rate.cl", onlyPlain, func(_ *testing.T, r *rig) {
		for range 10 {
			pipe, flags := r.pipe(4, items), r.buffer(make([]int32, 2))
			writer := r.start("write_and_signal", line(items, items), flags, pipe)
			r.expect("read_on_signal", oneItem, []int32{0}, flags, pipe, items)
			check(writer.wait())
		}
	})
}

func TestAGroupSeesItsOwnPackets(t *testing.T) {
	eachCPURig(t, "fixed_rate.cl", onlyPlain, func(_ *testing.T, r *rig) {
		pipe := r.pipe(4, 256)
		r.expect("write_and_read", line(256, 256), []int32{0}, pipe, pipe)
		r.expect("write_and_count", line(256, 256), []int32{0}, pipe)
	})
}
