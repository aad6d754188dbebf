package x86

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// CompareInWords tests small integers for equality in the words from which they were cut. Without
// AVX-512, cutting takes four or five shuffles, and the mask would need more to serve words again.
func CompareInWords(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for test := range function.Instructions() {
			if test.Opcode() != llvm.ICmp || test.Predicate() != llvm.EQ && test.Predicate() != llvm.NE || !slices.ContainsFunc(test.Operands(), isCutFromWords) {
				continue
			}
			b.Before(test)
			b.Locate(test)
			test.Replace(b.ICmp(test.Predicate(), extended(b, test.Operand(0)), extended(b, test.Operand(1))))
		}
	}
}

func isCutFromWords(value llvm.Value) bool {
	return value.Opcode() == llvm.Trunc && hasWords(value.Operand(0).Type()) && value.Operand(0).Type().Element().Bits() == 32
}

func extended(b llvm.Builder, small llvm.Value) llvm.Value {
	t := small.Type()
	if !isCutFromWords(small) {
		return b.Cast(llvm.ZExt, small, b.Context.Int(32).Vector(t.Len()))
	}
	return b.And(small.Operand(0), b.Splat(b.Int32(1<<t.Element().Bits()-1), t.Len()))
}
