package simd

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// widestGap is how many bytes a lane may skip before one wide access costs more than a gather.
const widestGap = 16

// span is a strided access done as one wide vector in memory, with shuffles to and from the lanes.
type span struct {
	access
	// step is the stride in elements. It is negative if the lanes run backwards.
	step int
}

func (a access) span(stride int64) (span, bool) {
	element, count := a.leaves[0], len(a.leaves)
	size := a.layout.Size(element.Type)
	for i, other := range a.leaves {
		if other.Type != element.Type || other.offset != element.offset+int64(i)*size {
			return span{}, false
		}
	}
	s := span{a, int(stride / size)}
	fits := s.period() <= 1<<bits.Len(uint(count-1)) || int64(s.period())*size <= widestGap
	return s, stride%size == 0 && s.period() >= count && fits
}

func (s span) period() int { return max(s.step, -s.step) }

// place converts between a lane and its place in memory, either way.
func (s span) place(lane int) int {
	if s.step < 0 {
		return s.Lanes - 1 - lane
	}
	return lane
}

func (s span) build() []llvm.Value {
	under := func(mask llvm.Value) func() []llvm.Value {
		return func() []llvm.Value { return s.under(mask) }
	}
	if s.period() == 1 && s.MaskIsFree(s.pointer) {
		return s.under(s.mask)
	}
	return rewrite.If(s.Builder, rewrite.Likely(s.Builder, s.all(s.mask)), under(s.maskType().AllOnes()), under(s.mask))
}

func (s span) under(laneMask llvm.Value) []llvm.Value {
	element, period := s.leaves[0], s.period()
	lowest := min(0, int64(s.step*(s.Lanes-1))) * s.layout.Size(element.Type)
	address := s.Advance(s.first(s.pointer), s.Int64(element.offset+lowest))
	mask := s.Shuffle(laneMask, s.maskType().Zero(), s.layOut(func(lane, _ int) int { return lane }, s.Lanes))
	if s.stored != nil {
		order := s.layOut(func(lane, part int) int { return part*s.Lanes + lane }, -1)
		s.masked("llvm.masked.store", s.Shuffle(s.concatenate(s.stored), llvm.Value{}, order), address, mask)
		return nil
	}
	memory := s.masked("llvm.masked.load", element.Vector(period*s.Lanes).Zero(), address, mask)
	parts := make([]llvm.Value, len(s.leaves))
	for part := range parts {
		parts[part] = s.Shuffle(memory, llvm.Value{}, indices(s.Lanes, func(lane int) int { return s.place(lane)*period + part }))
	}
	return parts
}

// layOut builds a shuffle mask with one index for each element in memory.
func (s span) layOut(index func(lane, part int) int, gap int) []int {
	return indices(s.period()*s.Lanes, func(i int) int {
		if part := i % s.period(); part < len(s.leaves) {
			return index(s.place(i/s.period()), part)
		}
		return gap
	})
}

// concatenate joins vectors of one type, and pads them to a power of two.
func (w *widener) concatenate(vectors []llvm.Value) llvm.Value {
	for len(vectors) > 1 {
		var joined []llvm.Value
		for pair := range slices.Chunk(vectors, 2) {
			both := indices(2*pair[0].Type().Len(), func(i int) int { return i })
			joined = append(joined, w.Shuffle(pair[0], pair[len(pair)-1], both))
		}
		vectors = joined
	}
	return vectors[0]
}
