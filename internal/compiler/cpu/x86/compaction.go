package x86

import (
	"slices"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// CompactWithoutBranches rewrites `if (test) out[count++] = value` in a loop of scalar code, as in a filter or a partition.
// The data decides such a branch, so it is often predicted wrongly. The store is always made instead: to a place of no
// account if the test fails.
func CompactWithoutBranches(module llvm.Module, m *model.Model) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		if function.IsDeclaration() {
			continue
		}
		graph, err := flow.New(function)
		if err != nil {
			continue // irreducible code keeps its branches
		}
		for _, side := range slices.DeleteFunc(slices.Clone(graph.Nodes), func(side *flow.Node) bool { return !isCompaction(side, m) }) {
			runAlways(b, side)
		}
	}
}

// isCompaction reports whether a node is the short side of a branch that stores at a counter, and advances that.
func isCompaction(side *flow.Node, m *model.Model) bool {
	if side.Loop == nil || len(side.Predecessors) != 1 || len(side.Successors) != 1 {
		return false
	}
	test, join := side.Predecessors[0], side.Successors[0]
	branch, code := test.Block.Terminator(), slices.Collect(side.Block.Instructions())
	if branch.Opcode() != llvm.Br || branch.HasWeights() || !slices.Contains(test.Successors, join) || join.IsHeader() || len(code) > m.MaxUnskipped {
		return false
	}
	effects := slices.DeleteFunc(code[:len(code)-1], isHarmless)
	if len(effects) != 1 || effects[0].Opcode() != llvm.Store || !rewrite.IsPlain(effects[0]) {
		return false
	}
	return slices.ContainsFunc(join.Block.Phis(), func(phi llvm.Value) bool {
		counter, next := phi.Incoming(test.Block), phi.Incoming(side.Block)
		isStep := next.Opcode() == llvm.Add || next.Opcode() == llvm.GetElementPtr
		return isStep && next.Operand(0) == counter && counter.IsInstruction() && follows(effects[0].Operand(1), counter, side.Block)
	})
}

func isHarmless(instruction llvm.Value) bool {
	opcode := instruction.Opcode()
	return opcode == llvm.GetElementPtr || opcode.IsCast() || opcode.IsBinary() && !opcode.IsIntegerDivision() && opcode != llvm.FRem && opcode != llvm.FDiv
}

// follows reports whether a block computes one value from another.
func follows(value, from llvm.Value, block llvm.Block) bool {
	return value == from || value.IsInstruction() && value.Block() == block &&
		slices.ContainsFunc(value.Operands(), func(operand llvm.Value) bool { return follows(operand, from, block) })
}

// runAlways leaves the side's block in place, as a mere jump that is never taken.
func runAlways(b llvm.Builder, side *flow.Node) {
	test, join := side.Predecessors[0].Block, side.Successors[0].Block
	branch := test.Terminator()
	condition, isTakenIfTrue := branch.Condition(), test.Successors()[0] == side.Block
	choose := func(taken, skipped llvm.Value) llvm.Value {
		if !isTakenIfTrue {
			taken, skipped = skipped, taken
		}
		choice := b.Select(condition, taken, skipped)
		if choice.IsInstruction() {
			choice.SetFlagMetadata("unpredictable") // or the code generator would branch again
		}
		return choice
	}
	b.Before(branch)
	for instruction := side.Block.First(); instruction != side.Block.Terminator(); instruction = side.Block.First() {
		if instruction.Opcode() == llvm.Store {
			discarded := b.Variable(instruction.Operand(0).Type())
			discarded.SetAlignment(max(discarded.Alignment(), instruction.Alignment()))
			instruction.SetOperand(1, choose(instruction.Operand(1), discarded))
			instruction.DropMetadata("tbaa")
		}
		b.Insert(instruction.Detach())
	}
	for _, phi := range join.Phis() {
		for i := range phi.OperandCount() {
			if phi.IncomingBlock(i) == test && phi.Operand(i) != phi.Incoming(side.Block) {
				phi.SetOperand(i, choose(phi.Incoming(side.Block), phi.Operand(i)))
			}
		}
	}
	never := condition.Type().AllOnes()
	if isTakenIfTrue {
		never = condition.Type().Zero()
	}
	rewrite.ReplaceOperand(branch, condition, never)
}
