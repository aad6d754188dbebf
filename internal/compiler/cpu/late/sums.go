// Package late reshapes optimised vector code in ways that LLVM's code generators miss. No
// optimisation may follow, as it would undo them.
package late

import (
	"slices"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
)

// OrderSums adds the terms of each sum of integer vectors in the order in which they become ready.
// LLVM adds constants last, which lengthens every round of a hash function.
func OrderSums(module llvm.Module, m *model.Model) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			c := chains{b, m, block, map[llvm.Value]int{}}
			for instruction := range block.Instructions() {
				c.measure(instruction)
				if isSum(instruction) && !c.isPartialSum(instruction) && c.depths[instruction] >= m.MinReorderedChain {
					c.reorder(instruction)
				}
			}
		}
	}
}

// chains has the number of steps that each value of a block waits for.
type chains struct {
	llvm.Builder
	model  *model.Model
	block  llvm.Block
	depths map[llvm.Value]int
}

func (c chains) measure(instruction llvm.Value) llvm.Value {
	depth := c.model.CarriedDepth
	if instruction.Opcode() != llvm.Phi {
		depth = 0
		for _, operand := range instruction.Operands() {
			depth = max(depth, c.depths[operand]+1)
		}
	}
	c.depths[instruction] = depth
	return instruction
}

func isSum(value llvm.Value) bool { return value.Opcode() == llvm.Add && hasWords(value.Type()) }

// hasWords reports whether a type is a vector of integers of 32 or 64 bits.
func hasWords(t llvm.Type) bool {
	return t.Kind() == llvm.VectorKind && t.Element().Kind() == llvm.IntegerKind && (t.Element().Bits() == 32 || t.Element().Bits() == 64)
}

func (c chains) isPartialSum(value llvm.Value) bool {
	if !isSum(value) || value.Block() != c.block {
		return false
	}
	user := value.OnlyUser()
	return !user.IsNil() && isSum(user) && user.Block() == c.block
}

func (c chains) reorder(sum llvm.Value) {
	var terms []llvm.Value
	additions := []llvm.Value{sum}
	for i := 0; i < len(additions) && len(additions) < c.model.MaxSumTerms; i++ {
		for _, operand := range additions[i].Operands() {
			if c.isPartialSum(operand) {
				additions = append(additions, operand)
			} else {
				terms = append(terms, operand)
			}
		}
	}
	constants := slices.DeleteFunc(slices.Clone(terms), llvm.Value.IsInstruction)
	if len(additions) < 2 || len(additions) >= c.model.MaxSumTerms || len(constants) > 1 {
		return
	}
	c.Before(sum)
	c.Locate(sum)
	for len(terms) > 1 {
		slices.SortStableFunc(terms, func(x, y llvm.Value) int { return c.depths[x] - c.depths[y] })
		partial := c.measure(c.Add(terms[0], terms[1]))
		if len(terms) > 2 && (terms[0].IsConstant() || terms[1].IsConstant()) {
			fenced := fence(c.Builder, partial)
			partial, c.depths[fenced] = fenced, c.depths[partial]
		}
		terms = append(terms[2:], partial)
	}
	sum.ReplaceUses(terms[0])
	for _, addition := range additions {
		delete(c.depths, addition)
		addition.Erase()
	}
}

// fence keeps the code generator from looking into a vector of words or real numbers, at no cost.
func fence(b llvm.Builder, value llvm.Value) llvm.Value {
	t := value.Type()
	reals := b.Context.Float().Vector(t.Len()) // for which alone the intrinsic exists
	if element := t.Element(); element == b.Context.Int(64) || element == b.Context.Double() {
		reals = b.Context.Double().Vector(t.Len())
	}
	return b.Cast(llvm.BitCast, b.IntrinsicOn("llvm.arithmetic.fence", b.Cast(llvm.BitCast, value, reals)), t)
}
