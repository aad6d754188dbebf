package lower

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// KeepNullAccesses makes an access through a null pointer happen, and so be reported. LLVM would
// take it as proof that the code never runs, and drop it with all that leads to it.
func KeepNullAccesses(module llvm.Module) {
	for function := range module.Functions() {
		if !function.IsDeclaration() {
			function.Attributes().Add(llvm.NullIsValid)
		}
	}
}

// PresumeNoNullAccesses undoes KeepNullAccesses where inlining has shown no null pointer that might
// be followed, since LLVM then needs fewer tests before a vectorized loop.
func PresumeNoNullAccesses(module llvm.Module) {
	null := module.Context().Pointer(0).Zero()
	for function := range module.Functions() {
		if !mayFollow(function, null) {
			function.Attributes().Remove(llvm.NullIsValid)
		}
	}
}

func mayFollow(function, pointer llvm.Value) bool {
	for instruction := range function.Instructions() {
		opcode := instruction.Opcode()
		if opcode != llvm.ICmp && slices.Contains(instruction.Operands(), pointer) &&
			(opcode != llvm.Call || instruction.IntrinsicName() != "") {
			return true
		}
	}
	return false
}

// TrapUnreachable stops a kernel where LLVM has found its behaviour undefined. It would otherwise
// run on into whatever code comes next. A block that holds nothing else is the unused default of a
// switch, to which no jump is generated.
func TrapUnreachable(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			end := block.Terminator()
			if end.Opcode() == llvm.Unreachable && (end != block.First() || block == function.Entry()) {
				b.Before(end)
				b.Intrinsic("llvm.trap", nil)
			}
		}
	}
}
