package simd

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// reduction combines the operands of an atomic update before it is made.
type reduction struct {
	intrinsic string
	// identity gives the operand that changes nothing, for an integer of some bits.
	identity func(bits int) int64
}

func zero(int) int64    { return 0 }
func allOnes(int) int64 { return -1 }

var reductions = map[llvm.Update]reduction{
	llvm.UpdateAdd:  {"add", zero},
	llvm.UpdateSub:  {"add", zero},
	llvm.UpdateOr:   {"or", zero},
	llvm.UpdateXor:  {"xor", zero},
	llvm.UpdateAnd:  {"and", allOnes},
	llvm.UpdateUMax: {"umax", zero},
	llvm.UpdateUMin: {"umin", allOnes},
	llvm.UpdateMax:  {"smax", func(bits int) int64 { return -1 << (bits - 1) }},
	llvm.UpdateMin:  {"smin", func(bits int) int64 { return ^(-1 << (bits - 1)) }},
}

// update makes one atomic operation of those of all lanes, if they share the address.
func (w *widener) update(instruction llvm.Value) []llvm.Value {
	pointer, operand := instruction.Operand(0), instruction.Operand(1)
	reduction, reducible := reductions[instruction.Update()]
	if !reducible || w.shapes.Of(pointer) != shape.Uniform || instruction.HasUsers() && reduction.intrinsic != "add" {
		return w.eachLane(instruction)
	}
	w.tell(instruction, Once)
	t, operands := operand.Type(), w.vector(operand)
	combined := instruction.Clone()
	combined.SetOperand(0, w.scalar(pointer))
	combined.SetOperand(1, w.IntrinsicOn("llvm.vector.reduce."+reduction.intrinsic,
		w.Select(w.mask, operands, w.splat(t.Const(reduction.identity(t.Bits()))))))
	old := w.splat(w.Insert(combined))
	if instruction.Update() == llvm.UpdateSub {
		return []llvm.Value{w.Sub(old, w.sumBefore(operands))}
	}
	return []llvm.Value{w.Add(old, w.sumBefore(operands))}
}
