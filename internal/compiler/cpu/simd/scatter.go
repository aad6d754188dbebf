package simd

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// longestRow is the most bytes that a lane moves in one scattered access.
const longestRow = 64

// scattered accesses memory for each lane apart. A lane's neighbouring scalars move together, and are
// transposed, which is several times quicker than a gather for each of them.
func (a access) scattered() []llvm.Value {
	switch {
	case a.stored != nil && (len(a.leaves) == 1 || !a.isRow()):
		return a.scatter()
	case a.stored != nil:
		a.tell(a.instruction, InRows)
		a.storeRows()
		return nil
	case !a.isRow():
		return a.byParts(access.scattered)
	}
	if places := a.guessPattern(); places != nil {
		return a.inPattern(places, a.gather)
	}
	if form := a.shapes.Of(a.pointer); form.IsStrided() {
		whole := func() []llvm.Value {
			return a.loadRows(func(lane int) llvm.Value { return a.Advance(a.first(a.pointer), a.Int64(int64(lane)*form.Stride)) })
		}
		return rewrite.If(a.Builder, a.all(a.mask), whole, a.gather)
	}
	return a.gather()
}

// isRow reports whether the scalars are of one type, and follow each other.
func (a access) isRow() bool {
	first := a.leaves[0]
	for i, other := range a.leaves {
		if other.Type != first.Type || other.offset != first.offset+int64(i)*a.layout.Size(first.Type) {
			return false
		}
	}
	return true
}

// scatter uses the instruction for all but a few lanes. It is no quicker than a loop over them and pays
// for idle ones too, but has no end to be predicted wrongly.
func (a access) scatter() []llvm.Value {
	const lanesForEachLooped = 8
	loop, only := func() []llvm.Value { return a.eachLane(a.instruction) }, a.leaves[0]
	if len(a.leaves) > 1 || !a.Model.ScattersPay || a.layout.Size(only.Type) < 4 {
		return loop()
	}
	a.tell(a.instruction, Scattered)
	return rewrite.If(a.Builder, a.ICmp(llvm.ULE, a.activeCount(), a.Int32(int64(a.Lanes/lanesForEachLooped))), loop, func() []llvm.Value {
		a.masked("llvm.masked.scatter", a.stored[0], a.pointersAt(a.pointer, only.offset), a.mask)
		return nil
	})
}

func (a access) gather() []llvm.Value {
	if only := a.leaves[0]; len(a.leaves) == 1 && a.Model.GathersPay && a.layout.Size(only.Type) >= 4 {
		instruction := func() []llvm.Value {
			a.tell(a.instruction, Gathered)
			return []llvm.Value{a.masked("llvm.masked.gather", only.Vector(a.Lanes).Zero(), a.pointersAt(a.pointer, only.offset), a.mask)}
		}
		if a.mayFitWindow() {
			a.tell(a.instruction, FromWindow)
			return a.fromWindow(instruction)
		}
		return instruction()
	}
	return a.loadRows(a.safeAddresses())
}

// safeAddresses gives idle lanes the address of an active one, so that no lane needs a branch.
func (a access) safeAddresses() func(lane int) llvm.Value {
	safe := func(vector llvm.Value) llvm.Value {
		return a.Select(a.mask, vector, a.splat(a.ExtractElement(vector, a.lastActiveLane())))
	}
	t := a.values[a.pointer].table
	if t == nil {
		pointers := safe(a.pointersAt(a.pointer, 0))
		return func(lane int) llvm.Value { return a.Extract(pointers, lane) }
	}
	index, extension := t.narrowIndex()
	index = safe(index)
	return func(lane int) llvm.Value {
		return a.Index(t.element, t.base, a.Resize(a.Extract(index, lane), a.Context.Int(64), extension != llvm.ZExt))
	}
}

func (a access) loadRows(addressOf func(lane int) llvm.Value) []llvm.Value {
	if len(a.leaves) > 1 {
		a.tell(a.instruction, InRows)
	} else {
		a.tell(a.instruction, Gathered)
	}
	addresses := make([]llvm.Value, a.Lanes)
	for lane := range addresses {
		addresses[lane] = addressOf(lane)
	}
	var parts []llvm.Value
	element := a.leaves[0].Type
	for piece := range slices.Chunk(a.leaves, min(a.Lanes, longestRow/int(a.layout.Size(element)))) {
		count, period := len(piece), ceilPowerOfTwo(len(piece))
		load := func(t llvm.Type, lane int) llvm.Value {
			value := a.Load(t, a.Advance(addresses[lane], a.Int64(piece[0].offset)))
			value.SetAlignment(a.alignment())
			return value
		}
		if count == 1 {
			vector := element.Vector(a.Lanes).Poison()
			for lane := range addresses {
				vector = a.With(vector, load(element, lane), lane)
			}
			parts = append(parts, vector)
			continue
		}
		rows := make([]llvm.Value, a.Lanes)
		for lane := range rows {
			rows[lane] = a.Shuffle(load(element.Vector(count), lane), llvm.Value{}, indices(period, func(i int) int { return i }))
		}
		var registers []llvm.Value
		for together := range slices.Chunk(rows, a.Lanes/period) {
			registers = append(registers, rewrite.Concatenate(a.Builder, together))
		}
		parts = append(parts, a.fromRows(registers)[:count]...)
	}
	return parts
}

// storeRows lays the rows out on the stack, and copies those of the active lanes in order.
func (a access) storeRows() {
	element, period := a.leaves[0], ceilPowerOfTwo(len(a.leaves))
	register, row := element.Vector(a.Lanes), element.Vector(len(a.leaves))
	rows := a.Variable(register.Array(period))
	for i, value := range a.toRows(padded(a.stored, period)) {
		a.Store(value, a.Index(register, rows, a.Int64(int64(i))))
	}
	addressOf := a.laneReader(a.pointer)
	a.forActiveLanes(func(lane llvm.Value) {
		value := a.Load(row, a.Index(element.Array(period), rows, lane))
		value.SetAlignment(a.layout.Alignment(element.Type))
		a.Store(value, a.Advance(addressOf(lane), a.Int64(element.offset))).SetAlignment(a.alignment())
	})
}

func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }
