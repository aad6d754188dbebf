package simd

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// table is an address as a uniform base and one varying index. A gather of that form can use 32-bit
// offsets, and so needs half the instructions of one through a vector of pointers.
type table struct {
	base, index llvm.Value
	element     llvm.Type
}

func (w *widener) address(instruction llvm.Value) wide {
	pointer, source := instruction.Operand(0), instruction.SourceType()
	offsets := instruction.Operands()[1:]
	if instruction.Type().Kind() == llvm.VectorKind {
		return wide{parts: w.eachLane(instruction)}
	}
	var result wide
	switch from := w.values[pointer].table; {
	case w.shapes.Of(pointer) == shape.Uniform && len(offsets) == 1:
		result.table = &table{w.scalar(pointer), w.vector(offsets[0]), source}
	case from != nil && w.shapes.AllUniform(offsets):
		result.table = &table{w.Index(source, from.base, w.addressIndices(instruction, w.scalar)...), from.index, from.element}
	default:
		result.parts = []llvm.Value{w.Index(source, w.vector(pointer), w.addressIndices(instruction, w.vector)...)}
		return result
	}
	result.parts = []llvm.Value{w.pointers(result.table, 0)}
	return result
}

// addressIndices maps the indices of a getelementptr. Constants stay, as they may pick a field.
func (w *widener) addressIndices(instruction llvm.Value, mapping func(llvm.Value) llvm.Value) []llvm.Value {
	offsets := instruction.Operands()[1:]
	for i, offset := range offsets {
		if !offset.IsConstant() {
			offsets[i] = mapping(offset)
		}
	}
	return offsets
}

func (w *widener) pointers(t *table, offset int64) llvm.Value {
	return w.Index(t.element, w.Advance(t.base, w.Int64(offset)), t.index)
}

// pointersAt returns each lane's address, some bytes on.
func (w *widener) pointersAt(pointer llvm.Value, offset int64) llvm.Value {
	if t := w.values[pointer].table; t != nil {
		return w.pointers(t, offset)
	}
	if form := w.shapes.Of(pointer); form.IsStrided() {
		return w.line(w.Advance(w.first(pointer), w.Int64(offset)), form.Stride)
	}
	return w.Advance(w.vector(pointer), w.Int64(offset))
}
