package lower

import "brood/internal/compiler/llvm"

// MarkFunctions records a build option on every function, where it outlasts linking. A target may ignore it.
func MarkFunctions(module llvm.Module, key string) {
	for function := range module.Functions() {
		if !function.IsDeclaration() {
			function.Attributes().SetText(key, "")
		}
	}
}
