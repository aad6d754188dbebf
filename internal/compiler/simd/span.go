package simd

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

const (
	// widestStride is the most bytes from lane to lane at which one wide access beats a gather.
	widestStride = 32
	// longestMaskedPeriod is the most elements for each lane over which a mask is worth spreading.
	longestMaskedPeriod = 4
)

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
	fits := s.period() <= 1<<bits.Len(uint(count-1))
	if a.stored == nil || a.HasMaskRegisters { // a store must leave the gaps alone
		fits = fits || int64(s.period())*size <= widestStride && s.period() <= 2*longestMaskedPeriod
	}
	return s, stride%size == 0 && s.period() >= count && fits
}

// spans covers the access with one span, or else with one for each scalar. It is nil if neither works.
func (a access) spans(stride int64) []span {
	if whole, ok := a.span(stride); ok {
		return []span{whole}
	}
	spans := make([]span, len(a.leaves))
	for i := range spans {
		var ok bool
		if spans[i], ok = a.part(i).span(stride); !ok {
			return nil
		}
	}
	return spans
}

// inSpans gives a whole gang a path without a mask, unless the mask is free.
func (a access) inSpans(spans []span) []llvm.Value {
	under := func(mask llvm.Value) func() []llvm.Value {
		return func() []llvm.Value {
			var parts []llvm.Value
			for _, s := range spans {
				parts = append(parts, s.under(mask)...)
			}
			return parts
		}
	}
	masked := under(a.mask)
	switch period := spans[0].period(); {
	case period == 1 && a.HasMaskRegisters && a.IsCached(a.pointer):
		return masked()
	case period > longestMaskedPeriod:
		masked = a.scattered
	}
	return rewrite.If(a.Builder, rewrite.Likely(a.Builder, a.all(a.mask)), under(a.maskType().AllOnes()), masked)
}

func (s span) period() int { return max(s.step, -s.step) }

// place converts between a lane and its place in memory, either way.
func (s span) place(lane int) int {
	if s.step < 0 {
		return s.Lanes - 1 - lane
	}
	return lane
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
	var memory llvm.Value
	if laneMask.IsConstant() {
		memory = s.loadThroughGaps(address)
	} else {
		memory = s.masked("llvm.masked.load", element.Vector(period*s.Lanes).Zero(), address, mask)
	}
	parts := make([]llvm.Value, len(s.leaves))
	for part := range parts {
		parts[part] = s.Shuffle(memory, llvm.Value{}, indices(s.Lanes, func(lane int) int { return s.place(lane)*period + part }))
	}
	return parts
}

// loadThroughGaps reads the gaps between the lanes too, which lie in their pages. It must not read
// the gap after the last, so its last register is loaded from a little earlier.
func (s span) loadThroughGaps(address llvm.Value) llvm.Value {
	element, gap := s.leaves[0], s.period()-len(s.leaves)
	registers := make([]llvm.Value, s.period())
	for i := range registers {
		early := max(0, (i+1)*s.Lanes-(s.period()*s.Lanes-gap))
		loaded := s.Load(element.Vector(s.Lanes), s.Advance(address, s.Int64(int64(i*s.Lanes-early)*s.layout.Size(element.Type))))
		loaded.SetAlignment(s.alignment())
		registers[i] = s.Shuffle(loaded, llvm.Value{}, indices(s.Lanes, func(at int) int { return min(at+early, s.Lanes-1) }))
	}
	return s.concatenate(registers)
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
