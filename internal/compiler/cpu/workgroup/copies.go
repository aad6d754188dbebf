package workgroup

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// copyByWords removes the variables that are only copied in and out, as are those fields of a captured struct that a
// block just hands on. LLVM leaves them in memory, where each work-item would keep its own.
func (it *item) copyByWords() error {
	var copies []llvm.Value
	for _, variable := range rewrite.VariablesOf(it.function) {
		if it.variableBytes(variable) <= it.Model.MaxCopiedByWords {
			copies = append(copies, it.onlyCopies(variable)...)
		}
	}
	if len(copies) == 0 {
		return nil
	}
	word := it.Context.Int(32)
	for i, call := range copies {
		if slices.Contains(copies[:i], call) {
			continue
		}
		it.Before(call)
		it.Locate(call)
		bytes, _ := call.Operand(2).Int()
		for offset := int64(0); offset < bytes; offset += 4 {
			it.Store(it.Load(word, it.Advance(call.Operand(1), it.Int64(offset))), it.Advance(call.Operand(0), it.Int64(offset)))
		}
		call.Erase()
	}
	return it.function.RunPasses("sroa", it.Machine)
}

// onlyCopies returns the uses of an address if they all copy whole, aligned words.
func (it *item) onlyCopies(address llvm.Value) (copies []llvm.Value) {
	for _, user := range address.Users() {
		found := []llvm.Value{user}
		if user.Opcode() == llvm.GetElementPtr && !slices.ContainsFunc(user.Operands()[1:], llvm.Value.IsInstruction) {
			found = it.onlyCopies(user)
		} else if !it.copiesWords(user) {
			return nil
		}
		if found == nil {
			return nil
		}
		copies = append(copies, found...)
	}
	return copies
}

func (it *item) copiesWords(call llvm.Value) bool {
	if call.IntrinsicName() != "llvm.memcpy" || isVolatileCopy(call) {
		return false
	}
	bytes, isConstant := call.Operand(2).Int()
	return isConstant && bytes%4 == 0 && bytes <= it.Model.MaxCopiedByWords && min(call.ParameterAttributes(0).Int("align"), call.ParameterAttributes(1).Int("align")) >= 4
}
