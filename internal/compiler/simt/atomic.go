package simt

import "brood/internal/compiler/llvm"

// ScopeAtomics narrows every atomic instruction to the GPU, since nothing else shares its memory,
// or to the thread block if it is on shared memory. It also spells out the order of each
// read-modify-write in fences, because LLVM's back end makes all of them relaxed.
func ScopeAtomics(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for instruction := range function.Instructions() {
			if !instruction.IsAtomic() {
				continue
			}
			scope := scopeOf(instruction)
			instruction.SetScope(scope)
			if instruction.Opcode() == llvm.AtomicRMW {
				fence(b, instruction, scope)
			}
		}
	}
}

func scopeOf(atomic llvm.Value) string {
	address := 0
	if atomic.Opcode() == llvm.Store {
		address = 1
	}
	if atomic.Opcode() != llvm.Fence && atomic.Operand(address).Type().AddressSpace() == sharedSpace {
		return "block"
	}
	return "device"
}

func fence(b llvm.Builder, update llvm.Value, scope string) {
	order := update.Ordering()
	update.SetOrdering(llvm.Relaxed)
	if order != llvm.Relaxed && order != llvm.Acquire {
		b.Before(update)
		b.Fence(order, scope)
	}
	if order != llvm.Relaxed && order != llvm.Release {
		b.After(update)
		b.Fence(llvm.Acquire, scope)
	}
}
