package late

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// SinkOddShuffles repeats a shuffle in each block that uses it, if its length is no power of two, as with rows of three
// scalars. LLVM would pass such a vector from block to block one element at a time.
func SinkOddShuffles(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			for _, phi := range block.Phis() {
				if shuffle := phi.Operand(0); joinsCopiesOf(phi, shuffle) {
					b.Before(block.FirstAfterPhis())
					phi.Replace(b.Insert(shuffle.Clone()))
				}
			}
		}
		for block := range function.Blocks() {
			copies := map[llvm.Value]llvm.Value{}
			var bring func(llvm.Value) llvm.Value
			bring = func(value llvm.Value) llvm.Value {
				if !isOddShuffle(value) || value.Block() == block {
					return value
				}
				if copies[value].IsNil() {
					copies[value] = rewrite.CloneWith(b, value, bring)
				}
				return copies[value]
			}
			for _, user := range slices.Collect(block.Instructions())[len(block.Phis()):] {
				for i, operand := range user.Operands() {
					if isOddShuffle(operand) {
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
	return isOddShuffle(shuffle) && !slices.ContainsFunc(phi.Operands(), func(other llvm.Value) bool {
		return !isOddShuffle(other) || !slices.Equal(other.Operands(), shuffle.Operands()) || !slices.Equal(other.ShuffleMask(), shuffle.ShuffleMask())
	})
}

// isOddShuffle leaves out an item's own vectors of three, which fit a register.
func isOddShuffle(value llvm.Value) bool {
	return value.Opcode() == llvm.ShuffleVector && value.Type().Len() > 4 && bits.OnesCount(uint(value.Type().Len())) > 1
}
