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
	if err := function.RunPasses("fix-irreducible,loop-simplify,lcssa", llvm.TargetMachine{}); err != nil {
		return nil, err
	}
	return New(function)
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
