package lower

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// A program's variables have one store, in an object of their own. The constants that their
// initializers point to go with them, so that such a pointer equals the address that a kernel takes.
func sharedGlobals(module llvm.Module) []llvm.Value {
	return portable.Reach(portable.Variables(module), llvm.Value.IsFunction)
}

// variablePrefix keeps a variable's symbol apart from those of the runtime.
const variablePrefix = "variable."

// ExportVariables makes the program-scope variables visible to the code of kernels, and returns them.
func ExportVariables(module llvm.Module) []llvm.Value {
	shared := sharedGlobals(module)
	for _, global := range shared {
		global.SetName(variablePrefix + global.Name())
		global.SetLinkage(llvm.External)
	}
	return shared
}

// ImportVariables leaves the program-scope variables undefined. The optimiser still sees the values
// of those that are constant.
func ImportVariables(module llvm.Module) {
	for _, global := range sharedGlobals(module) {
		// A new global lacks the old one's promise to be defined nearby.
		imported := module.AddGlobalIn(global.Type().AddressSpace(), variablePrefix+global.Name(), global.ContentType())
		imported.SetAlignment(global.Alignment())
		if global.IsReadOnly() {
			imported.SetReadOnly(true)
			imported.SetInitializer(global.Initializer())
			imported.SetLinkage(llvm.AvailableExternally)
		}
		global.Replace(imported)
	}
}
