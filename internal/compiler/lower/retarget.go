package lower

import "brood/internal/compiler/llvm"

// Retarget returns a module for a machine that holds some globals and all that they reach, with
// the machine's address spaces and the C calling convention.
func Retarget(module llvm.Module, roots []llvm.Value, spaces []uint32, machine llvm.TargetMachine) llvm.Module {
	module = module.Extract(roots, spaces)
	machine.Adopt(module)
	for function := range module.Functions() {
		function.UseCConvention()
		function.Attributes().RemoveTexts("target-cpu", "target-features", "frame-pointer")
		for _, call := range callsOf(function) {
			call.UseCConvention()
		}
	}
	return module
}
