package behaviour

import (
	"encoding/binary"
	"slices"
	"testing"

	"brood/internal/runtime/core"
)

func TestALoopSeesItsWritesThroughAnotherArgument(t *testing.T) {
	const items = 64
	eachCPURig(t, "variants.cl", bothCompilers, func(t *testing.T, r *rig) {
		for _, isInPlace := range []bool{false, true, false} {
			sums, terms, want := r.buffer(slices.Repeat([]int32{1}, items)), r.buffer(slices.Repeat([]int32{1}, items)), int32(7)
			if isInPlace {
				terms, want = sums, 12
			}
			r.run("accumulate", line(items, 16), sums, terms, 3)
			expectEqual(t, "the sums", r.read(sums), slices.Repeat([]int32{want}, items))
		}
	})
}

func TestEachShapeOfGroupGetsCodeThatSuitsIt(t *testing.T) {
	const side = 32
	eachCPURig(t, "variants.cl", bothCompilers, func(_ *testing.T, r *rig) {
		for _, local := range [][2]int{{1, 32}, {2, 16}, {16, 4}, {1, 32}, {1, 1}} {
			extent := core.NDRange{Global: []uint64{side, side}, Local: []uint64{uint64(local[0]), uint64(local[1])}}
			r.expect("mirror", extent, series(side*side, func(i int) int { return i ^ (local[0] - 1) ^ (local[1]-1)*side }))
		}
	})
}

func TestGroupsOfOneItemKeepTheirIDsAndTheirOwnLocalMemory(t *testing.T) {
	const width, offset = 301, 5
	extent := core.NDRange{Offset: []uint64{offset, 1}, Global: []uint64{width, 2}, Local: []uint64{1, 1}}
	eachCPURig(t, "variants.cl", onlyPlain, func(_ *testing.T, r *rig) {
		for _, count := range []int{3, 40, 5, 600} { // so that the buffer outgrows the code, and then its limit
			want := series(2*width, func(group int) int { return offset + group%width + count*group + count*(count-1)/2 })
			r.expect("lone", extent, want, localBytes(8*count), count)
		}
	})
}

func TestALaunchThatBypassesTheCachesWritesAllAtAnyAlignment(t *testing.T) {
	const items = 1<<24 + 3
	eachCPURig(t, "variants.cl", onlyPlain, func(t *testing.T, r *rig) {
		out := must(r.context.NewBuffer(4*(items+1), core.BufferOptions{}))
		defer out.Release()
		for first := range 2 {
			r.run("fill", core.NDRange{Global: []uint64{items}}, out, first)
			contents := make([]byte, 4*items)
			check(must(r.queue.Read(out, 4*uint64(first), contents, nil)).Wait())
			for i := range uint32(items) {
				if got := binary.NativeEndian.Uint32(contents[4*i:]); got != i {
					t.Fatalf("from word %d on, element %d is %d", first, i, got)
				}
			}
		}
	})
}
