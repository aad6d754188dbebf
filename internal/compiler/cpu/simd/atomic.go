package simd

import (
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
)

// combineUpdates makes one atomic operation of those of all lanes.
func (w *widener) combineUpdates(instruction llvm.Value) []llvm.Value {
	pointer, operand, reduction := instruction.Operand(0), instruction.Operand(1), model.Reductions[instruction.Update()]
	t, operands := operand.Type(), w.vector(operand)
	combined := instruction.Clone()
	combined.SetOperand(0, w.scalar(pointer))
	combined.SetOperand(1, w.IntrinsicOn("llvm.vector.reduce."+reduction.Intrinsic,
		w.Select(w.mask, operands, w.splat(t.Const(reduction.Identity(t.Bits()))))))
	old := w.splat(w.Insert(combined))
	if instruction.Update() == llvm.UpdateSub {
		return []llvm.Value{w.Sub(old, w.sumBefore(operands))}
	}
	return []llvm.Value{w.Add(old, w.sumBefore(operands))}
}
