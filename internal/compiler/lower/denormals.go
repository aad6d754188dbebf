package lower

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/mark"
)

// AllowFlushing records -cl-denorms-are-zero on every function. A target may ignore it.
func AllowFlushing(module llvm.Module) {
	for function := range module.Functions() {
		if !function.IsDeclaration() {
			function.Attributes().SetText(mark.FlushesDenormals, "")
		}
	}
}
