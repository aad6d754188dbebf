package simd

import (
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
	s := span{a, int(stride / size)}
	fits := s.period() <= ceilPowerOfTwo(count)
	if a.stored == nil || a.Model.MasksAreFree { // a store must leave the gaps alone
		fits = fits || int64(s.period())*size <= widestStride && s.period() <= 2*longestMaskedPeriod
	}
	return s, a.isRow() && stride%size == 0 && s.period() >= count && fits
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
	a.tell(a.instruction, InVectors)
	under := func(mask llvm.Value) func() []llvm.Value {
		return func() []llvm.Value {
			var parts []llvm.Value
			for _, s := range spans {
				parts = append(parts, s.under(mask)...)
			}
			return parts
		}
	}
	masked, storage := under(a.mask), a.Storage(a.pointer)
	switch period := spans[0].period(); {
	case period == 1 && a.Model.MasksAreFree && (storage == Local || storage == Private):
		return masked()
	case a.stored != nil && !a.Model.MasksAreFree && (storage == Local || storage == Private) && len(spans) == 1:
		masked = func() []llvm.Value { return spans[0].blend(storage) }
	case period > longestMaskedPeriod:
		masked = a.scattered
	}
	whole := a.all(a.mask)
	if s := spans[0]; a.stored == nil && storage != Unknown && len(spans) == 1 {
		// What idle lanes would read does no harm in the page of an active one.
		whole = a.Or(whole, a.isInOnePage(s.start(), s.bytes()))
	}
	return rewrite.If(a.Builder, rewrite.Likely(a.Builder, whole), under(a.maskType().AllOnes()), masked)
}

// start is the lowest address of any lane.
func (s span) start() llvm.Value {
	lowest := min(0, int64(s.step*(s.Lanes-1))) * s.layout.Size(s.leaves[0].Type)
	return s.Advance(s.first(s.pointer), s.Int64(s.leaves[0].offset+lowest))
}

func (s span) period() int { return max(s.step, -s.step) }

func (s span) bytes() int64 { return int64(s.period()*s.Lanes) * s.layout.Size(s.leaves[0].Type) }

// place converts between a lane and its place in memory, either way.
func (s span) place(lane int) int {
	if s.step < 0 {
		return s.Lanes - 1 - lane
	}
	return lane
}

// spread gives each element in memory its lane's part of a mask, and leaves out the gaps.
func (s span) spread(laneMask llvm.Value) llvm.Value {
	period := s.period()
	return s.Shuffle(laneMask, s.maskType().Zero(), indices(period*s.Lanes, func(i int) int {
		if i%period < len(s.leaves) {
			return s.place(i / period)
		}
		return s.Lanes
	}))
}

func (s span) storedRows() llvm.Value {
	return rewrite.Concatenate(s.Builder, s.toRows(padded(s.placed(s.stored), s.period())))
}

// blend stores by writing back what lies in the places of idle lanes, if the span is within memory that no
// other thread touches. A masked store takes a dozen cycles on AMD's processors, and has no form for bytes.
func (s span) blend(storage Storage) []llvm.Value {
	address, number := s.start(), s.Context.Int(64)
	blend := func() []llvm.Value {
		rows := s.storedRows()
		old := s.Load(rows.Type(), address)
		old.SetAlignment(s.alignment())
		s.Store(s.Select(s.spread(s.mask), rows, old), address).SetAlignment(s.alignment())
		return nil
	}
	if storage == Private && s.step == 1 { // every lane has room for the variable
		return blend()
	}
	first, bytes := s.Extent(s.Builder, storage)
	offset := s.Freeze(s.Sub(s.Cast(llvm.PtrToInt, address, number), s.Cast(llvm.PtrToInt, first, number)))
	within := s.And(s.ICmp(llvm.SGE, offset, s.Int64(0)), s.ICmp(llvm.SLE, offset, s.Sub(bytes, s.Int64(s.bytes()))))
	return rewrite.If(s.Builder, rewrite.Likely(s.Builder, within), blend, func() []llvm.Value { return s.eachLane(s.instruction) })
}

func (s span) under(laneMask llvm.Value) []llvm.Value {
	element, period, address, mask := s.leaves[0], s.period(), s.start(), s.spread(laneMask)
	switch {
	case s.stored != nil:
		s.masked("llvm.masked.store", s.storedRows(), address, mask)
		return nil
	case laneMask.IsConstant():
		return s.placed(s.fromRows(s.loadThroughGaps(address))[:len(s.leaves)])
	default:
		rows := s.masked("llvm.masked.load", element.Vector(period*s.Lanes).Zero(), address, mask)
		return s.placed(s.fromRows(s.inRegisters(rows))[:len(s.leaves)])
	}
}

// placed reverses parts if the lanes run backwards.
func (s span) placed(parts []llvm.Value) []llvm.Value {
	placed := make([]llvm.Value, len(parts))
	for i, part := range parts {
		placed[i] = s.Shuffle(part, llvm.Value{}, indices(s.Lanes, s.place))
	}
	return placed
}

// loadThroughGaps reads the gaps between the lanes too, which lie in their pages. It must not read
// the gap after the last, so its last register is loaded from a little earlier.
func (s span) loadThroughGaps(address llvm.Value) []llvm.Value {
	element, gap := s.leaves[0], s.period()-len(s.leaves)
	registers := make([]llvm.Value, s.period())
	for i := range registers {
		early := max(0, (i+1)*s.Lanes-(s.period()*s.Lanes-gap))
		loaded := s.Load(element.Vector(s.Lanes), s.Advance(address, s.Int64(int64(i*s.Lanes-early)*s.layout.Size(element.Type))))
		loaded.SetAlignment(s.alignment())
		registers[i] = s.Shuffle(loaded, llvm.Value{}, indices(s.Lanes, func(at int) int { return min(at+early, s.Lanes-1) }))
	}
	return registers
}
