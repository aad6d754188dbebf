package simd

import (
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// access is a load or store whose address or value is not uniform.
type access struct {
	*widener
	instruction, pointer llvm.Value
	leaves               []leaf
	// stored is nil for a load.
	stored []llvm.Value
}

func (w *widener) load(load llvm.Value) []llvm.Value {
	return access{w, load, load.Operand(0), w.leaves(load.Type()), nil}.build()
}

func (w *widener) store(store llvm.Value) {
	value := store.Operand(0)
	access{w, store, store.Operand(1), w.leaves(value.Type()), w.parts(value)}.build()
}

func (a access) build() []llvm.Value {
	if !a.hasWholeBytes() || !a.keepsOrderInVectors() {
		return a.eachLane(a.instruction)
	}
	if !rewrite.IsPlain(a.instruction) { // only the compiler has to be held back
		a.CompilerFence()
		defer a.CompilerFence()
	}
	switch form := a.shapes.Of(a.pointer); {
	case form.Varying || !a.canUseStride(form.Stride):
		return a.scattered()
	case form.Presumed:
		holds := rewrite.Likely(a.Builder, a.Freeze(a.holds(a.pointer)))
		return rewrite.If(a.Builder, holds, func() []llvm.Value { return a.strided(form.Stride) }, a.scattered)
	default:
		return a.strided(form.Stride)
	}
}

func (a access) keepsOrderInVectors() bool {
	ordering := a.instruction.Ordering()
	return ordering == llvm.NotAtomic || a.Model.Order == model.TotalStoreOrder && (a.stored == nil || ordering != llvm.SequentiallyConsistent)
}

func (a access) hasWholeBytes() bool {
	for _, leaf := range a.leaves {
		if int64(a.layout.Bits(leaf.Type)) != 8*a.layout.Size(leaf.Type) {
			return false
		}
	}
	return true
}

// part narrows the access to one of its scalars.
func (a access) part(index int) access {
	a.leaves = a.leaves[index : index+1]
	if a.stored != nil {
		a.stored = a.stored[index : index+1]
	}
	return a
}

func (a access) byParts(build func(access) []llvm.Value) []llvm.Value {
	var results []llvm.Value
	for i := range a.leaves {
		results = append(results, build(a.part(i))...)
	}
	return results
}

func (a access) canUseStride(stride int64) bool { return stride == 0 || a.spans(stride) != nil }

func (a access) strided(stride int64) []llvm.Value {
	if stride == 0 {
		return a.atOneAddress()
	}
	return a.inSpans(a.spans(stride))
}

// atOneAddress loads once for all lanes, or stores what the last would have left.
func (a access) atOneAddress() []llvm.Value {
	a.tell(a.instruction, Once)
	return a.byParts(func(part access) []llvm.Value {
		address := a.Advance(a.first(a.pointer), a.Int64(part.leaves[0].offset))
		if part.stored != nil {
			a.Store(a.ExtractElement(part.stored[0], a.lastActiveLane()), address).SetAlignment(part.alignment())
			return nil
		}
		value := a.Load(part.leaves[0].Type, address)
		value.SetAlignment(part.alignment())
		return []llvm.Value{a.splat(value)}
	})
}

func isPlainVectorLoad(instruction llvm.Value) bool {
	return instruction.Opcode() == llvm.Load && instruction.Type().Kind() == llvm.VectorKind && rewrite.IsPlain(instruction)
}

// loadByScalars loads a uniform vector. A scalar spreads over the lanes for free as it is loaded, and
// would take shuffles to come out of a register.
func (w *widener) loadByScalars(load llvm.Value) llvm.Value {
	whole := load.Type().Poison()
	for i, part := range w.leaves(load.Type()) {
		value := w.Load(part.Type, w.Advance(w.scalar(load.Operand(0)), w.Int64(part.offset)))
		value.SetAlignment(min(load.Alignment(), w.layout.Alignment(part.Type)))
		whole = w.With(whole, value, i)
	}
	return whole
}

// masked calls one of LLVM's masked accesses. For a load, the value fills the idle lanes.
func (a access) masked(name string, value, address, mask llvm.Value) llvm.Value {
	arguments, addressAt := []llvm.Value{address, mask, value}, 0
	if a.stored != nil {
		arguments, addressAt = []llvm.Value{value, address, mask}, 1
	}
	call := a.Intrinsic(name, []llvm.Type{value.Type(), address.Type()}, arguments...)
	call.ParameterAttributes(addressAt).SetInt("align", a.alignment())
	return call
}

// alignment is what holds for every scalar of every lane.
func (a access) alignment() int64 {
	size := a.layout.Size(a.leaves[0].Type) | a.leaves[0].offset
	return min(a.instruction.Alignment(), size&-size)
}
