package late

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// SinkShuffles repeats a shuffle in each block that uses it, if LLVM would pass it there one element at a time. It does so
// with a long mask, and with a vector whose length is no power of two, as are rows of three scalars.
func SinkShuffles(module llvm.Module, m *model.Model) {
	fallsApart := func(value llvm.Value) bool {
		if value.Opcode() != llvm.ShuffleVector {
			return false
		}
		t := value.Type()
		return t.Len() > 4 && bits.OnesCount(uint(t.Len())) > 1 || t.Len() > m.MaskLanes && t.Element() == t.Context().Int(1)
	}
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			for _, phi := range block.Phis() {
				if shuffle := phi.Operand(0); fallsApart(shuffle) && joinsCopiesOf(phi, shuffle) {
					b.Before(block.FirstAfterPhis())
					phi.Replace(b.Insert(shuffle.Clone()))
				}
			}
		}
		for block := range function.Blocks() {
			copies := map[llvm.Value]llvm.Value{}
			var bring func(llvm.Value) llvm.Value
			bring = func(value llvm.Value) llvm.Value {
				if !fallsApart(value) || value.Block() == block {
					return value
				}
				if copies[value].IsNil() {
					copies[value] = rewrite.CloneWith(b, value, bring)
				}
				return copies[value]
			}
			for _, user := range slices.Collect(block.Instructions())[len(block.Phis()):] {
				for i, operand := range user.Operands() {
					if fallsApart(operand) {
						b.Before(user)
						user.SetOperand(i, bring(operand))
					}
				}
			}
		}
	}
}

// joinsCopiesOf finds the phis that LLVM makes so as not to repeat a shuffle.
func joinsCopiesOf(phi, shuffle llvm.Value) bool {
	return !slices.ContainsFunc(phi.Operands(), func(other llvm.Value) bool {
		return other.Opcode() != llvm.ShuffleVector || !slices.Equal(other.Operands(), shuffle.Operands()) || !slices.Equal(other.ShuffleMask(), shuffle.ShuffleMask())
	})
}
