package simd

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// An index such as x / 2 or x ^ 1 has no stride, but its lanes lie the same way in every gang that starts at
// a round number. One vector load and a fixed shuffle then do the work of a gather.

// pattern has the place of each lane's scalar, from the lowest.
type pattern []int

// guessPattern returns nil unless the address is likely to have a pattern that fits two vectors.
func (a access) guessPattern() pattern {
	t := a.values[a.pointer].table
	if t == nil || len(a.leaves) > 1 || !a.shapes.Of(a.pointer).Varying || a.Storage(a.pointer) == Unknown || t.index.Type().Element().Bits() != 64 {
		return nil
	}
	size, offsets := a.layout.Size(a.leaves[0].Type), a.guessLanes(a.pointer, map[llvm.Value][]int64{}, deepestIndex)
	if offsets == nil || size != a.layout.Size(t.element) {
		return nil
	}
	lowest := slices.Min(offsets)
	if slices.ContainsFunc(offsets, func(offset int64) bool {
		return (offset-lowest)%size != 0 || uint64(offset-lowest) >= uint64(2*int64(a.Lanes)*size)
	}) {
		return nil
	}
	return indices(a.Lanes, func(lane int) int { return int((offsets[lane] - lowest) / size) })
}

// guessLanes computes a value for a gang in which all that is not known is zero. It returns nil for other
// operations than those of an index.
func (w *widener) guessLanes(value llvm.Value, known map[llvm.Value][]int64, depth int) (lanes []int64) {
	if lanes, seen := known[value]; seen || depth == 0 {
		return lanes
	}
	defer func() { known[value] = lanes }()
	if form := w.shapes.Of(value); !form.Varying {
		first, _ := value.Int()
		for lane := range int64(w.Lanes) {
			lanes = append(lanes, first+lane*form.Stride)
		}
		return lanes
	}
	switch value.Opcode() {
	case llvm.SExt, llvm.ZExt, llvm.Trunc, llvm.Freeze:
		return w.guessLanes(value.Operand(0), known, depth-1)
	default:
	}
	operation := w.indexOperation(value)
	if operation == nil {
		return nil
	}
	x, y := w.guessLanes(value.Operand(0), known, depth-1), w.guessLanes(value.Operand(1), known, depth-1)
	for lane := range min(len(x), len(y)) {
		lanes = append(lanes, operation(x[lane], y[lane]))
	}
	return lanes
}

// indexOperation returns nil where an operand that is not known would change the pattern.
func (w *widener) indexOperation(value llvm.Value) func(x, y int64) int64 {
	switch opcode := value.Opcode(); {
	case opcode == llvm.GetElementPtr && value.OperandCount() == 2:
		return func(x, y int64) int64 { return x + y*w.layout.Size(value.SourceType()) }
	case opcode == llvm.Add, opcode == llvm.Or && value.IsDisjoint():
		return func(x, y int64) int64 { return x + y }
	case opcode == llvm.Sub:
		return func(x, y int64) int64 { return x - y }
	case opcode.IsBinary():
		if constant, ok := value.Operand(1).Int(); ok && (constant > 0 || opcode == llvm.And) {
			return withConstant[opcode]
		}
	}
	return nil
}

var withConstant = map[llvm.Opcode]func(x, y int64) int64{
	llvm.Mul:  func(x, y int64) int64 { return x * y },
	llvm.SDiv: func(x, y int64) int64 { return x / y },
	llvm.UDiv: func(x, y int64) int64 { return x / y },
	llvm.SRem: func(x, y int64) int64 { return x % y },
	llvm.URem: func(x, y int64) int64 { return x % y },
	llvm.Shl:  func(x, y int64) int64 { return x << y },
	llvm.LShr: func(x, y int64) int64 { return x >> y },
	llvm.AShr: func(x, y int64) int64 { return x >> y },
	llvm.And:  func(x, y int64) int64 { return x & y },
	llvm.Or:   func(x, y int64) int64 { return x | y },
	llvm.Xor:  func(x, y int64) int64 { return x ^ y },
}

// inPattern loads whole vectors if the lanes keep to a pattern, and the vectors lie in an active lane's page.
func (a access) inPattern(places pattern, otherwise func() []llvm.Value) []llvm.Value {
	a.tell(a.instruction, InPattern)
	t, element, number := a.values[a.pointer].table, a.leaves[0], a.Context.Int(64)
	steps := make([]llvm.Value, a.Lanes)
	for lane, place := range places {
		steps[lane] = number.Const(int64(place))
	}
	index := a.Freeze(t.index)
	lowest := a.Extract(index, slices.Index(places, 0))
	holds := a.Not(a.any(a.where(a.ICmp(llvm.NE, index, a.Add(a.splat(lowest), llvm.ConstVector(steps))))))
	start, window := a.Advance(a.Index(t.element, t.base, lowest), a.Int64(element.offset)), element.Vector(ceilPowerOfTwo(slices.Max(places)+1))
	return rewrite.If(a.Builder, rewrite.Likely(a.Builder, a.And(holds, a.isInOnePage(start, a.layout.Size(window)))), func() []llvm.Value {
		loaded := a.Load(window, start)
		loaded.SetAlignment(a.alignment())
		return []llvm.Value{a.Shuffle(loaded, llvm.Value{}, places)}
	}, otherwise)
}
