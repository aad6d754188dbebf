package workgroup

import (
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// localMemory lays out the local variables at the start of the frame, alike for all versions.
type localMemory struct {
	arena
	offsets map[llvm.Value]int64
	// lineBytes aligns arrays, so that a vector access touches as few lines as it can.
	lineBytes int64
}

func (m *localMemory) place(variable llvm.Value, bytes, alignment int64) int64 {
	offset, placed := m.offsets[variable]
	if !placed {
		if bytes >= m.lineBytes {
			alignment = max(alignment, m.lineBytes)
		}
		offset = m.reserve(max(bytes, 1), alignment)
		m.offsets[variable] = offset
	}
	return offset
}

// placeLocalVariables replaces each local variable by its address in the frame.
func (it *item) placeLocalVariables() {
	moveLocalVariables(it.Builder, it.function, func(variable llvm.Value) llvm.Value {
		content := variable.ContentType()
		offset := it.locals.place(variable, it.layout.Size(content), max(variable.Alignment(), it.layout.Alignment(content)))
		return it.realign(it.Advance(it.parameter(frameParameter), it.Int64(offset)), variable.Alignment())
	})
}

// moveLocalVariables calls addressOf for each use of one, with the builder at that use.
func moveLocalVariables(b llvm.Builder, function llvm.Value, addressOf func(variable llvm.Value) llvm.Value) {
	for instruction := range function.Instructions() {
		for _, operand := range instruction.Operands() {
			if plan.UsesLocalVariable(operand) {
				rewrite.ReplaceAtUses(b, operand, []llvm.Value{instruction}, func() llvm.Value { return withAddresses(b, operand, addressOf) })
			}
		}
	}
}

// withAddresses computes a constant that involves local variables.
func withAddresses(b llvm.Builder, constant llvm.Value, addressOf func(variable llvm.Value) llvm.Value) llvm.Value {
	if !plan.UsesLocalVariable(constant) {
		return constant
	}
	if constant.IsGlobal() {
		return addressOf(constant)
	}
	operands := constant.Operands()
	for i, operand := range operands {
		operands[i] = withAddresses(b, operand, addressOf)
	}
	if !constant.IsConstantExpression() {
		aggregate := constant.Type().Poison()
		for i, member := range operands {
			aggregate = b.With(aggregate, member, i)
		}
		return aggregate
	}
	switch opcode := constant.ConstantOpcode(); {
	case opcode == llvm.GetElementPtr:
		return b.Index(constant.SourceType(), operands[0], operands[1:]...)
	case opcode.IsBinary():
		return b.Binary(opcode, operands[0], operands[1])
	default:
		return b.Cast(opcode, operands[0], constant.Type())
	}
}
