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
	s := sinker{module.Context().NewBuilder(), m.MaskLanes}
	defer s.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			s.undoJoins(block)
		}
		for block := range function.Blocks() {
			s.sinkInto(block)
		}
	}
}

type sinker struct {
	llvm.Builder
	maskLanes int
}

// fallsApart leaves out an item's own vectors of three, which fit a register.
func (s sinker) fallsApart(value llvm.Value) bool {
	if value.Opcode() != llvm.ShuffleVector {
		return false
	}
	t := value.Type()
	return t.Len() > 4 && bits.OnesCount(uint(t.Len())) > 1 || t.Len() > s.maskLanes && t.Element() == s.Context.Int(1)
}

// undoJoins replaces the phis that LLVM makes so as not to repeat a shuffle.
func (s sinker) undoJoins(block llvm.Block) {
	for _, phi := range block.Phis() {
		shuffle := phi.Operand(0)
		differs := func(other llvm.Value) bool {
			return !s.fallsApart(other) || !slices.Equal(other.Operands(), shuffle.Operands()) || !slices.Equal(other.ShuffleMask(), shuffle.ShuffleMask())
		}
		if !slices.ContainsFunc(phi.Operands(), differs) {
			s.Before(block.FirstAfterPhis())
			phi.Replace(s.Insert(shuffle.Clone()))
		}
	}
}

func (s sinker) sinkInto(block llvm.Block) {
	bring := rewrite.Recomputer(s.Builder, func(value llvm.Value) llvm.Value {
		if s.fallsApart(value) && value.Block() != block {
			return llvm.Value{}
		}
		return value
	})
	for _, user := range slices.Collect(block.Instructions())[len(block.Phis()):] {
		for i, operand := range user.Operands() {
			if s.fallsApart(operand) {
				s.Before(user)
				user.SetOperand(i, bring(operand))
			}
		}
	}
}
