package simd

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// In an unscalarised gang, the parts of a long vector are not its scalars but its lanes: each
// work-item's vector stays in one piece, and its instructions are repeated. The processor then overlaps them.

// partTypes returns the types of the parts of a varying value.
func (w *widener) partTypes(value llvm.Value) []llvm.Type {
	if w.StaysInOnePiece(value) {
		return slices.Repeat([]llvm.Type{value.Type()}, w.Lanes)
	}
	var types []llvm.Type
	for _, leaf := range w.ScalarsOf(value.Type()) {
		types = append(types, leaf.Vector(w.Lanes))
	}
	return types
}

// repeated translates an instruction that takes or gives a long vector.
func (w *widener) repeated(instruction llvm.Value) []llvm.Value {
	var parts []llvm.Value
	for _, t := range w.partTypes(instruction) {
		parts = append(parts, t.Poison())
	}
	for lane := range w.Lanes {
		results := w.inLane(instruction, lane)
		switch {
		case len(results) == 0:
		case w.StaysInOnePiece(instruction):
			parts[lane] = results[0]
		default:
			for i, scalar := range w.split(results[0]) {
				parts[i] = w.With(parts[i], scalar, lane)
			}
		}
	}
	return parts
}

// inLane runs an instruction for one lane, and returns its result if it has one.
func (w *widener) inLane(instruction llvm.Value, lane int) []llvm.Value {
	var nothing []llvm.Value
	if t := instruction.Type(); t.Kind() != llvm.VoidKind {
		nothing = []llvm.Value{t.Poison()}
	}
	run := func() []llvm.Value {
		return []llvm.Value{w.once(instruction, func(operand llvm.Value) llvm.Value { return w.ofLane(operand, lane) })}[:len(nothing)]
	}
	opcode := instruction.Opcode()
	if _, isPure := model.VectorForms[instruction.IntrinsicName()]; isPure {
		return []llvm.Value{w.callInLane(instruction, lane)}
	}
	if !access.TouchesMemory(instruction) && !opcode.IsIntegerDivision() && (opcode != llvm.ExtractElement && opcode != llvm.InsertElement || hasConstantPlace(instruction)) {
		return run()
	}
	return rewrite.If(w.Builder, w.Extract(w.mask, lane), run, func() []llvm.Value { return nothing })
}

func hasConstantPlace(instruction llvm.Value) bool {
	return instruction.Operand(instruction.OperandCount() - 1).IsConstant()
}

// callInLane leaves out the call's promises, which an idle lane may break.
func (w *widener) callInLane(call llvm.Value, lane int) llvm.Value {
	arguments := call.Arguments()
	for i, argument := range arguments {
		arguments[i] = w.ofLane(argument, lane)
	}
	value := w.Call(call.Callee(), arguments...)
	value.CopyFastMath(call)
	return value
}

func (w *widener) ofLane(original llvm.Value, lane int) llvm.Value {
	if w.Shapes.AllUniform([]llvm.Value{original}) {
		return w.scalar(original)
	}
	parts := w.parts(original)
	if w.StaysInOnePiece(original) {
		return parts[lane]
	}
	return w.assemble(original.Type(), func(part int) llvm.Value { return w.Extract(parts[part], lane) })
}
