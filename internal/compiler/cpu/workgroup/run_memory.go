package workgroup

import (
	"fmt"
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// markRingAccesses tells LLVM that nothing else reaches a pipe's memory, and returns the instructions that now say so.
// That holds only within a run, in which the two ends of a pipe have different slots.
func (r *run) markRingAccesses() (marked []llvm.Value) {
	objectOf := objectsIn(r.function)
	for _, instruction := range flow.InstructionsIn(r.loop.Nodes) {
		if reached, ok := rewrite.AccessOf(instruction); ok {
			scope := ""
			if i := slices.IndexFunc(r.ends, func(end pipeEnd) bool { return pointsInto(reached.Address, end.pipe) }); i >= 0 {
				scope = fmt.Sprint("ring", i)
			} else if objectOf(reached.Address) == access.Unknown {
				continue
			}
			r.setScope(instruction, scope)
			marked = append(marked, instruction)
		}
	}
	return marked
}

// setScope says that an access is apart from all rings and cursors but its own, if it has one.
func (r *run) setScope(instruction llvm.Value, own string) {
	const domain = "pipes"
	var others []string
	for i := range r.ends {
		others = append(others, fmt.Sprint("ring", i), fmt.Sprint("cursor", i))
	}
	instruction.SetMetadata("noalias", r.Context.AliasScopes(domain, slices.DeleteFunc(others, func(scope string) bool { return scope == own })...))
	if own != "" {
		instruction.SetMetadata("alias.scope", r.Context.AliasScopes(domain, own))
	}
}

func isCursorStore(instruction llvm.Value) bool {
	return instruction.Opcode() == llvm.Store && instruction.Operand(1).CalleeName() == cursorCall
}

// publishRuns orders the stores of the cursors after those of the packets, which LLVM would not have vectorized.
func (it *item) publishRuns(r *region) error {
	var marks []llvm.Value
	for instruction := range r.function.Instructions() {
		instruction.DropAliasScopes()
		if isCursorStore(instruction) {
			instruction.SetOrdering(llvm.Release)
		} else if instruction.CalleeName() == cursorCall {
			marks = append(marks, instruction)
		}
	}
	for _, mark := range marks {
		mark.Replace(mark.Operand(0))
	}
	return nil
}
