package simt

import (
	"slices"
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/ptx"
)

const constantKind = "constant"

// PlaceVariables moves local variables to shared memory, and names all variables as PTX allows.
// If the module prints, its constants are exported, so that the host can read the strings in them.
func PlaceVariables(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	prints := !module.Function("__brood_printf").IsNil()
	for _, variable := range slices.Collect(module.Globals()) {
		name := variable.Name()
		switch {
		case variable.Section() == attribute.LocalSection:
			variable.Replace(sharedVariable(b, module, ptx.Symbol("local", name), variable.ContentType(), variable.Alignment()))
		case prints && variable.IsReadOnly() && holdsBytes(variable.ContentType()):
			variable.SetName(ptx.Symbol(constantKind, name))
			variable.SetLinkage(llvm.External)
		default:
			variable.SetName(ptx.Symbol("variable", name))
		}
	}
}

func holdsBytes(t llvm.Type) bool {
	for t.Kind() == llvm.ArrayKind {
		t = t.Element()
	}
	return t == t.Context().Int(8) || t.Kind() == llvm.StructKind
}

func exportedConstants(module llvm.Module) []string {
	var symbols []string
	for variable := range module.Globals() {
		if strings.HasPrefix(variable.Name(), ptx.Symbol(constantKind, "")) {
			symbols = append(symbols, variable.Name())
		}
	}
	return symbols
}

// sharedVariable returns the generic address of a new variable in shared memory.
func sharedVariable(b llvm.Builder, module llvm.Module, symbol string, content llvm.Type, alignment int64) llvm.Value {
	variable := module.AddGlobalIn(sharedSpace, symbol, content)
	variable.SetInitializer(content.Undefined())
	variable.SetLinkage(llvm.Internal)
	variable.SetAlignment(alignment)
	return generic(b, variable)
}

// localBuffers declares the shared memory whose size a launch chooses, and returns its generic address.
func localBuffers(b llvm.Builder, module llvm.Module) llvm.Value {
	const maxAlignment = 128
	buffers := module.AddGlobalIn(sharedSpace, "local_buffers$", b.Context.Int(8).Array(0))
	buffers.SetAlignment(maxAlignment)
	return generic(b, buffers)
}

func generic(b llvm.Builder, pointer llvm.Value) llvm.Value {
	return b.Cast(llvm.AddrSpaceCast, pointer, b.Context.Pointer(genericSpace))
}
