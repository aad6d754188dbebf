package late

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// KeepBlends keeps a store of a choice between a new value and the stored one from becoming a masked
// store. Without AVX-512, one of those takes AMD's processors a dozen cycles.
func KeepBlends(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for store := range function.Instructions() {
			if store.Opcode() == llvm.Store && choosesWhatIsLoaded(store.Operand(0)) {
				b.Before(store)
				b.Locate(store)
				store.SetOperand(0, fence(b, store.Operand(0)))
			}
		}
	}
}

func choosesWhatIsLoaded(value llvm.Value) bool {
	t := value.Type()
	return value.Opcode() == llvm.Select && (hasWords(t) || t.Len() > 0 && t.HasReals() && !t.HasHalves()) &&
		slices.ContainsFunc(value.Operands(), func(operand llvm.Value) bool { return operand.Opcode() == llvm.Load })
}
