// Package rewrite holds edits of IR that LLVM's C API lacks.
package rewrite

import (
	"cmp"
	"slices"

	"brood/internal/compiler/llvm"
)

// SplitBefore moves an instruction and the rest of its block to a new block, which it returns.
// The old block is left without a terminator.
func SplitBefore(b llvm.Builder, first llvm.Value, name string) llvm.Block {
	head := first.Block()
	tail := head.Function().AddBlock(name)
	for _, successor := range head.Successors() {
		for _, phi := range successor.Phis() {
			renameIncoming(b, phi, head, tail)
		}
	}
	b.AtEnd(tail)
	for instruction := first; !instruction.IsNil(); {
		next := instruction.Next()
		b.Insert(instruction.Detach())
		instruction = next
	}
	b.AtEnd(head)
	return tail
}

// SplitEdge puts a new block on the only edge between two, and leaves the builder before that block's jump.
func SplitEdge(b llvm.Builder, from, to llvm.Block, name string) {
	middle := from.Function().AddBlock(name)
	for _, phi := range to.Phis() {
		renameIncoming(b, phi, from, middle)
	}
	from.SetSuccessor(slices.Index(from.Successors(), to), middle)
	b.AtEnd(middle)
	b.Jump(to)
	b.Before(middle.Terminator())
}

// renameIncoming builds the phi anew, as the C API cannot change its blocks.
func renameIncoming(b llvm.Builder, phi llvm.Value, old, with llvm.Block) {
	b.Before(phi)
	renamed := b.Phi(phi.Type())
	for i, operand := range phi.Operands() {
		from := phi.IncomingBlock(i)
		if from == old {
			from = with
		}
		renamed.AddIncoming(operand, from)
	}
	phi.Replace(renamed)
}

// ReplaceOperand changes every use of one value by a user.
func ReplaceOperand(user, old, with llvm.Value) {
	for i, operand := range user.Operands() {
		if operand == old {
			user.SetOperand(i, with)
		}
	}
}

// CloneWith inserts a copy of an instruction whose operands have gone through a mapping.
func CloneWith(b llvm.Builder, instruction llvm.Value, mapping func(llvm.Value) llvm.Value) llvm.Value {
	clone := instruction.Clone()
	for i, operand := range instruction.Operands() {
		clone.SetOperand(i, mapping(operand))
	}
	return b.Insert(clone)
}

// Recomputer returns a function that clones a value at the builder, and its operands in turn, each once. It stops at the
// values for which standIn is not null, and uses that in their place.
func Recomputer(b llvm.Builder, standIn func(llvm.Value) llvm.Value) (recompute func(llvm.Value) llvm.Value) {
	copies := map[llvm.Value]llvm.Value{}
	return func(value llvm.Value) llvm.Value {
		if found := cmp.Or(copies[value], standIn(value)); !found.IsNil() {
			return found
		}
		copies[value] = CloneWith(b, value, recompute)
		return copies[value]
	}
}

// Demote passes an instruction's result to its users through a new variable, which it returns.
func Demote(b llvm.Builder, value llvm.Value) llvm.Value {
	users := value.Users()
	b.After(value)
	variable := b.VariableOf(value)
	ReplaceAtUses(b, value, users, func() llvm.Value { return b.Get(variable) })
	return variable
}

// DemotePhi replaces a phi by a variable, which is set before the instruction that a function picks for each predecessor.
func DemotePhi(b llvm.Builder, phi llvm.Value, placeFor func(predecessor llvm.Block) llvm.Value) {
	b.Before(phi.Block().FirstAfterPhis())
	variable := b.Variable(phi.Type())
	phi.ReplaceUses(b.Get(variable))
	for i, operand := range phi.Operands() {
		b.Before(placeFor(phi.IncomingBlock(i)))
		b.Store(operand, variable)
	}
	phi.Erase()
}

// ReplaceAtUses replaces a value, in some instructions, by code that is built just before each use.
func ReplaceAtUses(b llvm.Builder, value llvm.Value, users []llvm.Value, build func() llvm.Value) {
	for _, user := range users {
		if user.Opcode() != llvm.Phi {
			b.Before(user)
			ReplaceOperand(user, value, build())
			continue
		}
		built := map[llvm.Block]llvm.Value{} // a phi may name a block twice, with one value
		for i, operand := range user.Operands() {
			if operand != value {
				continue
			}
			from := user.IncomingBlock(i)
			if built[from].IsNil() {
				b.Before(from.Terminator())
				built[from] = build()
			}
			user.SetOperand(i, built[from])
		}
	}
}

// If runs then when a condition holds and otherwise when it does not, and merges their results.
func If(b llvm.Builder, condition llvm.Value, then, otherwise func() []llvm.Value) []llvm.Value {
	thenBlock, otherwiseBlock, merge := b.AddBlock("then"), b.AddBlock("else"), b.AddBlock("merge")
	b.Branch(condition, thenBlock, otherwiseBlock)
	arm := func(block llvm.Block, build func() []llvm.Value) ([]llvm.Value, llvm.Block) {
		b.AtEnd(block)
		results := build()
		b.Jump(merge)
		return results, b.Block()
	}
	thenResults, thenEnd := arm(thenBlock, then)
	otherwiseResults, otherwiseEnd := arm(otherwiseBlock, otherwise)
	b.AtEnd(merge)
	merged := make([]llvm.Value, len(thenResults))
	for i := range merged {
		merged[i] = b.Phi(thenResults[i].Type())
		merged[i].AddIncoming(thenResults[i], thenEnd)
		merged[i].AddIncoming(otherwiseResults[i], otherwiseEnd)
	}
	return merged
}

// When runs then if a condition holds.
func When(b llvm.Builder, condition llvm.Value, then func()) {
	thenBlock, merge := b.AddBlock("then"), b.AddBlock("merge")
	b.Branch(condition, thenBlock, merge)
	b.AtEnd(thenBlock)
	then()
	b.Jump(merge)
	b.AtEnd(merge)
}

// Likely tells LLVM that a condition nearly always holds.
func Likely(b llvm.Builder, condition llvm.Value) llvm.Value {
	return b.IntrinsicOn("llvm.expect", condition, condition.Type().AllOnes())
}

// Unlikely tells LLVM that a condition hardly ever holds.
func Unlikely(b llvm.Builder, condition llvm.Value) llvm.Value {
	return b.IntrinsicOn("llvm.expect", condition, condition.Type().Zero())
}

// For runs body for 0, step, 2*step and so on below a limit, which must be above 0.
// It returns the branch that goes round.
func For(b llvm.Builder, limit llvm.Value, step int64, body func(index llvm.Value)) llvm.Value {
	before, loop, after := b.Block(), b.AddBlock("loop"), b.AddBlock("after")
	b.Jump(loop)
	b.AtEnd(loop)
	index := b.Phi(limit.Type())
	index.AddIncoming(limit.Type().Zero(), before)
	body(index)
	next := b.Add(index, limit.Type().Const(step)).SetNoSignedWrap()
	index.AddIncoming(next, b.Block())
	b.Branch(b.ICmp(llvm.SLT, next, limit), loop, after)
	latch := b.Block().Terminator()
	b.AtEnd(after)
	return latch
}
