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
	Memory
	Model  *model.Model
	Runner *pass.Runner
	Shapes *shape.Analysis
	Lanes  int
	// Unscalarised leaves each work-item's long vectors in one piece.
	Unscalarised bool
}

// View is an access taken apart.
type View struct {
	Place
	// Shape is that of the address.
	Shape shape.Shape
}

// ViewOf fails for an instruction that is no access.
func (g *Gang) ViewOf(instruction llvm.Value) (View, bool) {
	place, ok := g.PlaceOf(instruction)
	if !ok {
		return View{}, false
	}
	v := View{place, g.Shapes.Of(place.Address)}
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
