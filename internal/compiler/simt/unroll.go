package simt

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// arrayUnrolling leaves some of a thread's 255 registers for other values.
var arrayUnrolling = rewrite.Unrolling{MaxArrayBytes: 4 * 200, MaxInstructions: 8000}

// UnrollArrayLoops gets small private arrays into registers. They would otherwise lie in memory as slow as a buffer.
func UnrollArrayLoops(module llvm.Module) error {
	for function := range module.Functions() {
		if function.IsDeclaration() {
			continue
		}
		if _, err := arrayUnrolling.RequestForArrays(function); err != nil {
			return err
		}
	}
	return nil
}
