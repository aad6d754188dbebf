package access

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
	"brood/internal/contract/program"
)

// BoundIndices marks the addresses in small objects whose stride would be tested only because an index of 32 bits might wrap,
// as an unsigned one may. A valid index is far from where a signed one wraps, so it can be sign-extended.
func (g *Gang) BoundIndices(b llvm.Builder) (needs program.BufferPromises) {
	for _, address := range flow.InstructionsIn(g.Shapes.Graph.Nodes) {
		if address.Opcode() != llvm.GetElementPtr || address.OperandCount() != 2 || !address.IsInBounds() || !g.Shapes.Of(address).Speculated {
			continue
		}
		index, object := address.Operand(1), g.ObjectOf(address)
		if !g.mayWrap(index) || !g.isSmall(object, g.bufferOf(object, address)) || !isOnlyAccessed(address) {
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

func (g *Gang) mayWrap(index llvm.Value) bool {
	if index.Opcode() != llvm.SExt && index.Opcode() != llvm.ZExt {
		return false
	}
	word := index.Operand(0)
	return word.Type().Bits() == 32 && g.Shapes.Of(word).IsStrided() && g.Shapes.Of(index).Speculated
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
