package simd

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// rearrange translates the instructions that move scalars between a lane's own vectors and structs.
// With constant positions they cost nothing.
func (w *widener) rearrange(instruction llvm.Value) []llvm.Value {
	aggregate := slices.Clone(w.parts(instruction.Operand(0)))
	switch instruction.Opcode() {
	case llvm.ExtractElement:
		result := aggregate[0]
		for i, part := range aggregate {
			result = w.selectAt(instruction.Operand(1), i, part, result)
		}
		return []llvm.Value{result}
	case llvm.InsertElement:
		element := w.vector(instruction.Operand(1))
		for i, part := range aggregate {
			aggregate[i] = w.selectAt(instruction.Operand(2), i, element, part)
		}
		return aggregate
	case llvm.ShuffleVector:
		both := slices.Concat(aggregate, w.parts(instruction.Operand(1)))
		var results []llvm.Value
		for _, index := range instruction.ShuffleMask() {
			results = append(results, both[max(index, 0)])
		}
		return results
	case llvm.ExtractValue:
		start := w.firstPart(instruction)
		return aggregate[start : start+len(w.ScalarsOf(instruction.Type()))]
	default:
		copy(aggregate[w.firstPart(instruction):], w.parts(instruction.Operand(1)))
		return aggregate
	}
}

// selectAt picks then in the lanes where an index has some value.
func (w *widener) selectAt(index llvm.Value, value int, then, otherwise llvm.Value) llvm.Value {
	if constant, ok := index.Int(); !ok {
		return w.Select(w.ICmp(llvm.EQ, w.vector(index), w.splat(index.Type().Const(int64(value)))), then, otherwise)
	} else if constant == int64(value) {
		return then
	}
	return otherwise
}

// firstPart counts the scalars before the member that an extractvalue or insertvalue names.
func (w *widener) firstPart(instruction llvm.Value) int {
	count, t := 0, instruction.Operand(0).Type()
	for _, index := range instruction.Indices() {
		for before := range index {
			count += len(w.ScalarsOf(t.Member(before)))
		}
		t = t.Member(index)
	}
	return count
}
