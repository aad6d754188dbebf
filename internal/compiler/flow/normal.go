package flow

import "brood/internal/compiler/llvm"

// Normalize puts a void function into the form that the analyses and the vectorizer expect, and
// returns its graph. The function then has two-way branches only and one return. Each loop has a
// preheader, one latch and exits of its own, and its values leave it through phis.
func Normalize(function llvm.Value) (*Graph, error) {
	if err := function.RunPasses("lower-switch,unreachableblockelim", llvm.TargetMachine{}); err != nil {
		return nil, err
	}
	MergeEnds(function)
	passes := "loop-simplify,lcssa"
	if !isReducible(function) {
		// LLVM 22's fix-irreducible mixes up the phis of a block that branches to two entries of a cycle.
		// Without critical edges, each block that it redirects within a cycle has one successor.
		passes = "break-crit-edges,fix-irreducible," + passes
	}
	if err := function.RunPasses(passes, llvm.TargetMachine{}); err != nil {
		return nil, err
	}
	return New(function)
}

func isReducible(function llvm.Value) bool {
	_, err := New(function)
	return err == nil
}

// MergeEnds makes every path of a void function end in one block, which only returns.
func MergeEnds(function llvm.Value) {
	b := function.Type().Context().NewBuilder()
	defer b.Dispose()
	end := function.AddBlock("end")
	for block := range function.Blocks() {
		if block != end && len(block.Successors()) == 0 {
			block.Terminator().Erase()
			b.AtEnd(block)
			b.Jump(end)
		}
	}
	b.AtEnd(end)
	b.ReturnVoid()
}
