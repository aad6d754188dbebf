package x86

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

const (
	registerBits = 512
	// LLVM joins two operations by itself.
	fewestJoined = 3
)

// JoinLogic makes one instruction of AVX-512 of each bitwise function of three vectors, such as their majority.
func JoinLogic(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for block := range function.Blocks() {
			joinLogicIn(b, block)
		}
	}
}

func joinLogicIn(b llvm.Builder, block llvm.Block) {
	operations, cones := conesIn(block)
	// Backwards, so that no operation is replaced while a cone still needs it.
	for _, operation := range slices.Backward(operations) {
		if !operation.HasUsers() {
			operation.Erase()
		} else if best := cones[operation][0]; best.operations >= fewestJoined {
			b.Before(operation)
			b.Locate(operation)
			operation.Replace(lookUp(b, truthTable(operation, best.inputs), best.inputs))
		}
	}
}

// lookUp applies a truth table, register by register.
func lookUp(b llvm.Builder, table uint8, inputs []llvm.Value) llvm.Value {
	const wordsInRegister = registerBits / 32
	t := inputs[0].Type()
	words := t.Len() * t.Element().Bits() / 32
	var results []llvm.Value
	for first := 0; first < words; first += wordsInRegister {
		var arguments []llvm.Value
		for i := range 3 {
			whole := b.Cast(llvm.BitCast, inputs[min(i, len(inputs)-1)], b.Context.Int(32).Vector(words))
			arguments = append(arguments, rewrite.Part(b, whole, first, wordsInRegister))
		}
		results = append(results, b.Intrinsic("llvm.x86.avx512.pternlog.d.512", nil, append(arguments, b.Int32(int64(table)))...))
	}
	return b.Cast(llvm.BitCast, rewrite.Concatenate(b, results), t)
}
