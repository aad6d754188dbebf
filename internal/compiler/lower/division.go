package lower

import "brood/internal/compiler/llvm"

// GuardDivision keeps integer division from trapping. In OpenCL C, dividing by zero, or the least
// integer by -1, gives an unspecified value and no exception.
//
// The divisor's replacement depends on the divisor alone, so one that is uniform stays uniform. The dividend
// stays as it is, so that it keeps its stride, and a quotient and its remainder share their work.
func GuardDivision(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		for instruction := range function.Instructions() {
			if instruction.Opcode().IsIntegerDivision() {
				guardDivision(b, instruction)
			}
		}
	}
}

func guardDivision(b llvm.Builder, division llvm.Value) {
	opcode, divisor := division.Opcode(), division.Operand(1)
	if constant, ok := divisor.Int(); ok && constant != 0 && constant != -1 {
		return
	}
	b.Before(division)
	zero, minusOne := divisor.Type().Zero(), divisor.Type().AllOnes()
	one := b.Sub(zero, minusOne)
	if opcode == llvm.UDiv || opcode == llvm.URem {
		division.SetOperand(1, b.Select(b.ICmp(llvm.EQ, divisor, zero), one, divisor))
		return
	}
	isZeroOrMinusOne := b.ICmp(llvm.ULE, b.Add(divisor, one), one)
	division.SetOperand(1, b.Select(isZeroOrMinusOne, one, divisor))
	if opcode == llvm.SDiv {
		quotient := b.Insert(division.Clone())
		division.Replace(b.Select(b.ICmp(llvm.EQ, divisor, minusOne), b.Sub(zero, quotient), quotient))
	}
}
