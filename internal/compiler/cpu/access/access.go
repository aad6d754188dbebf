// Package access has the one classification of a gang's loads, stores and atomic updates. The planner, the
// emitter, the prefetcher and `brood explain` all ask it.
package access

import (
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// Gang is a function as some lanes run it.
type Gang struct {
	Model  *model.Model
	Runner *pass.Runner
	Shapes *shape.Analysis
	Layout llvm.Layout
	Lanes  int
	// Unscalarised leaves each work-item's long vectors in one piece.
	Unscalarised bool
	// ObjectOf tells what a pointer leads into.
	ObjectOf func(pointer llvm.Value) Object
}

// Object is a kind of memory. The kinds are apart, and LLVM knows the size of none but Unknown.
type Object int

// The kinds of object.
const (
	Unknown Object = iota
	// Buffer may stream from memory, where masked loads are up to three times slower than plain ones.
	Buffer
	// Local and Private are likely to hit the cache, and no other thread touches them.
	Local
	Private
)

// View is an access taken apart.
type View struct {
	Instruction, Address llvm.Value
	Object               Object
	// Shape is that of the address.
	Shape shape.Shape
	// The address is Offset bytes from its Origin.
	Origin       Origin
	Offset, Size int64
	// Writes is set for a store and for an atomic update.
	Writes, IsUpdate bool
}

// ViewOf fails for an instruction that is no access.
func (g *Gang) ViewOf(instruction llvm.Value) (View, bool) {
	parts, ok := rewrite.AccessOf(instruction)
	if !ok {
		return View{}, false
	}
	v := View{
		Instruction: instruction, Address: parts.Address, Object: g.ObjectOf(parts.Address), Shape: g.Shapes.Of(parts.Address),
		Size: g.Layout.Size(parts.Value.Type()), Writes: instruction.Opcode() != llvm.Load, IsUpdate: rewrite.IsUpdate(instruction),
	}
	v.Origin, v.Offset = splitAddress(g.Layout, v.Address)
	if v.Object == Private && g.isSameElement(v.Address) {
		v.Shape = shape.Shape{Stride: v.Size}
	}
	return v, true
}

// isSameElement reports whether the lanes point to one place in their own private arrays, which will be interleaved.
func (g *Gang) isSameElement(address llvm.Value) bool {
	for address.Opcode() == llvm.GetElementPtr && g.Shapes.AllUniform(address.Operands()[1:]) {
		address = address.Operand(0)
	}
	return address.Opcode() == llvm.Alloca
}

// Value is what is loaded or stored. It is read anew, as merging other accesses may replace it.
func (v View) Value() llvm.Value {
	parts, _ := rewrite.AccessOf(v.Instruction)
	return parts.Value
}

// IsPlainNumber reports whether it moves one integer or real number of whole bytes, and is neither atomic nor volatile.
func (v View) IsPlainNumber() bool {
	t := v.Value().Type()
	return rewrite.IsPlain(v.Instruction) && t.Len() == 0 && (t.HasReals() || t.Kind() == llvm.IntegerKind && int64(t.Bits()) == 8*v.Size && v.Size <= 8)
}

// Scalar is a number or a pointer within a type.
type Scalar struct {
	llvm.Type
	Offset int64
}

// ScalarsOf lists those of a type, in order.
func (g *Gang) ScalarsOf(t llvm.Type) (scalars []Scalar) {
	switch t.Kind() {
	case llvm.VoidKind:
	case llvm.VectorKind, llvm.ArrayKind, llvm.StructKind:
		for i := range t.Len() {
			for _, inner := range g.ScalarsOf(t.Member(i)) {
				scalars = append(scalars, Scalar{inner.Type, g.Layout.Offset(t, i) + inner.Offset})
			}
		}
	default:
		scalars = []Scalar{{Type: t}}
	}
	return scalars
}

// minLongVector leaves out float4 and its kin, which hold a point or a colour.
const minLongVector = 8

// IsLongVector reports whether a type is a vector of the kind with which code is vectorized by hand.
func IsLongVector(t llvm.Type) bool { return t.Kind() == llvm.VectorKind && t.Len() >= minLongVector }

// StaysInOnePiece reports whether each lane keeps a value as a vector of its own.
func (g *Gang) StaysInOnePiece(value llvm.Value) bool {
	return g.Unscalarised && IsLongVector(value.Type())
}

// TouchesMemory reports whether an instruction may read, write or order memory.
func TouchesMemory(instruction llvm.Value) bool {
	_, isAccess := rewrite.AccessOf(instruction)
	_, isPure := model.VectorForms[instruction.IntrinsicName()]
	return isAccess || instruction.Opcode() == llvm.Fence || instruction.Opcode() == llvm.Call && !isPure
}
