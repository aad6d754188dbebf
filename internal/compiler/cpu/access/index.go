package access

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
	"brood/internal/contract/program"
)

// BoundIndices marks the addresses in small objects whose index of 32 bits might wrap, as an unsigned one may.
// Such an index is far from where a signed one wraps, so as that it keeps its stride with no test.
func (m Memory) BoundIndices(b llvm.Builder, function llvm.Value) (needs program.BufferPromises) {
	for _, address := range slices.Collect(function.Instructions()) {
		if address.Opcode() != llvm.GetElementPtr || address.OperandCount() != 2 || !address.IsInBounds() {
			continue
		}
		index, object := address.Operand(1), m.ObjectOf(address)
		if !mayHaveWrapped(index) || !m.isSmall(object, m.bufferOf(object, address)) || !isOnlyAccessed(address) {
			continue
		}
		b.Before(address)
		b.Locate(address)
		address.SetOperand(1, b.Cast(llvm.SExt, index.Operand(0), index.Type()))
		address.SetFlagMetadata(shape.SmallIndex)
		if object == Buffer {
			needs = program.SmallBuffers
		}
	}
	return needs
}

// mayHaveWrapped is for the extension of a computed word. What is loaded has no stride to keep.
func mayHaveWrapped(index llvm.Value) bool {
	if opcode := index.Opcode(); opcode != llvm.SExt && opcode != llvm.ZExt || index.Operand(0).Type().Bits() != 32 {
		return false
	}
	isUnsigned, seen := index.Opcode() == llvm.ZExt && !index.IsNonNegative(), map[llvm.Value]bool{}
	var mayWrap func(word llvm.Value) bool
	mayWrap = func(word llvm.Value) bool {
		if seen[word] || len(seen) > maxPending {
			return false
		}
		seen[word] = true
		switch word.Opcode() {
		case llvm.Add, llvm.Sub, llvm.Mul, llvm.Shl, llvm.Trunc:
			return isUnsigned || !word.HasNoSignedWrap() || slices.ContainsFunc(word.Operands(), mayWrap)
		case llvm.Or, llvm.Xor, llvm.Phi:
			return isUnsigned || slices.ContainsFunc(word.Operands(), mayWrap)
		default:
			return false
		}
	}
	return mayWrap(index.Operand(0))
}

func isOnlyAccessed(address llvm.Value) bool {
	return !slices.ContainsFunc(address.Users(), func(user llvm.Value) bool {
		if user.Opcode() == llvm.GetElementPtr {
			return !isOnlyAccessed(user)
		}
		reached, isAccess := rewrite.AccessOf(user)
		return !isAccess || reached.Value == address
	})
}
