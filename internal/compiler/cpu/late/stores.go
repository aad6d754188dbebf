package late

import (
	"slices"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// StoreWithoutBranches rewrites `if (test) *place = value` in a loop of scalar code, as in a filter, a partition or a
// search of a graph. Where data decides the test, the branch is often predicted wrongly, which also keeps the loads of
// later iterations from overlapping. The store is always made instead: to a place of no account if the test fails.
func StoreWithoutBranches(module llvm.Module, m *model.Model) {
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
		for _, side := range slices.DeleteFunc(slices.Clone(graph.Nodes), func(side *flow.Node) bool {
			return !isShortStore(side, m) || !followsLoad(side.Predecessors[0].Block.Terminator().Condition(), graph, side.Loop, m.MaxUnskipped)
		}) {
			runAlways(b, side)
		}
	}
}

// isShortStore reports whether a node is the only side of a branch in a loop, and does little but store scalars.
func isShortStore(side *flow.Node, m *model.Model) bool {
	if side.Loop == nil || len(side.Predecessors) != 1 || len(side.Successors) != 1 {
		return false
	}
	test, join := side.Predecessors[0], side.Successors[0]
	branch, code := test.Block.Terminator(), slices.Collect(side.Block.Instructions())
	if branch.Opcode() != llvm.Br || branch.HasWeights() || !slices.Contains(test.Successors, join) || join.IsHeader() || len(code) > m.MaxUnskipped {
		return false
	}
	effects := slices.DeleteFunc(code[:len(code)-1], isHarmless)
	return len(effects) > 0 && !slices.ContainsFunc(effects, func(store llvm.Value) bool {
		return store.Opcode() != llvm.Store || store.Operand(0).Type().Len() > 0 || store.IsVolatile() || store.Ordering() == llvm.SequentiallyConsistent
	})
}

func isHarmless(instruction llvm.Value) bool {
	opcode := instruction.Opcode()
	isCheap := opcode == llvm.GetElementPtr || opcode.IsCast() || opcode.IsBinary() && !opcode.IsIntegerDivision() && opcode != llvm.FRem && opcode != llvm.FDiv
	return isCheap && instruction.Type().Kind() != llvm.VectorKind
}

// followsLoad reports whether a few scalar instructions of a loop compute a value from one that they load.
func followsLoad(value llvm.Value, graph *flow.Graph, loop *flow.Loop, instructions int) bool {
	if instructions == 0 || !value.IsInstruction() || value.Opcode() == llvm.Phi || value.Type().Len() > 0 || !loop.Contains(graph.Node(value.Block())) {
		return false
	}
	return value.Opcode() == llvm.Load || slices.ContainsFunc(value.Operands(), func(operand llvm.Value) bool {
		return followsLoad(operand, graph, loop, (instructions-1)/value.OperandCount())
	})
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
