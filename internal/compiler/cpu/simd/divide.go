package simd

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// No vector unit divides integers, so quotients come from doubles.

// divisor has a value for each lane.
type divisor struct {
	lanes     llvm.Value
	isUniform bool
}

// divide leaves constant divisors to LLVM, which makes multiplications of them.
func (w *widener) divide(opcode llvm.Opcode, x llvm.Value, by divisor) llvm.Value {
	x, y := w.Freeze(x), by.lanes
	bits := x.Type().Element().Bits()
	signed := opcode == llvm.SDiv || opcode == llvm.SRem
	var quotient llvm.Value
	switch {
	case y.IsConstant():
		return w.Binary(opcode, x, y)
	case bits <= 32:
		quotient = w.shortQuotient(x, by, signed)
	case bits != 64:
		return w.divideByLanes(opcode, x, y)
	case !w.Model.ConvertsAllIntegers:
		return w.divideIfShort(opcode, x, w.Freeze(y), by.isUniform)
	case signed:
		quotient = w.signedLongQuotient(x, w.Freeze(y))
	default:
		quotient = w.longQuotient(x, w.Freeze(y))
	}
	if opcode == llvm.SRem || opcode == llvm.URem {
		return w.Sub(x, w.Mul(quotient, y))
	}
	return quotient
}

func (w *widener) doubles() llvm.Type { return w.Context.Double().Vector(w.Lanes) }

// shortQuotient is for operands that a double holds exactly.
func (w *widener) shortQuotient(x llvm.Value, by divisor, signed bool) llvm.Value {
	toDouble, fromDouble, t := llvm.UIToFP, llvm.FPToUI, x.Type()
	if signed {
		toDouble, fromDouble = llvm.SIToFP, llvm.FPToSI
	}
	quotient := w.Cast(toDouble, x, w.doubles())
	if by.isUniform {
		// The product is never too small, and too large by under 2^-48 of itself: short of the next integer.
		const justOverOne = 0x3ff0000000000004 // the bits of 1 + 2^-50
		double := w.Context.Double()
		reciprocal := w.Binary(llvm.FDiv, w.Cast(llvm.BitCast, w.Int64(justOverOne), double), w.Cast(toDouble, w.Extract(by.lanes, 0), double))
		quotient = w.Binary(llvm.FMul, quotient, w.splat(reciprocal))
	} else {
		quotient = w.Binary(llvm.FDiv, quotient, w.Cast(toDouble, by.lanes, w.doubles()))
	}
	if signed || w.Model.ConvertsAllIntegers || t.Element().Bits() < 32 {
		return w.Cast(fromDouble, quotient, t)
	}
	// Only the signed conversion is one instruction, and only a divisor of 1 takes a quotient past its range.
	return w.Select(w.ICmp(llvm.EQ, by.lanes, w.splat(w.Int32(1))), x, w.Cast(llvm.FPToSI, quotient, t))
}

func (w *widener) divideByLanes(opcode llvm.Opcode, x, y llvm.Value) llvm.Value {
	return w.Binary(opcode, x, w.Select(w.mask, y, w.splat(y.Type().Element().Const(1))))
}

// divideIfShort expects operands of 31 bits, as most indices are.
func (w *widener) divideIfShort(opcode llvm.Opcode, x, y llvm.Value, isUniform bool) llvm.Value {
	isLong := w.any(w.where(w.ICmp(llvm.UGE, w.Or(x, y), w.splat(w.Int64(1<<31)))))
	return rewrite.If(w.Builder, isLong, func() []llvm.Value { return []llvm.Value{w.divideByLanes(opcode, x, y)} }, func() []llvm.Value {
		words, short := w.Context.Int(32).Vector(w.Lanes), llvm.SDiv
		if opcode == llvm.SRem || opcode == llvm.URem {
			short = llvm.SRem
		}
		return []llvm.Value{w.Cast(llvm.SExt, w.divide(short, w.Cast(llvm.Trunc, x, words), divisor{w.Cast(llvm.Trunc, y, words), isUniform}), x.Type())}
	})[0]
}

// longQuotient makes estimates that are never too large: four roundings add at most 2^-51 of the result,
// and the reciprocal lacks 2^-50. The first leaves under 2^15 divisors, and the second under two.
func (w *widener) longQuotient(x, y llvm.Value) llvm.Value {
	const justUnderOne = 0x3feffffffffffff8 // the bits of 1 - 2^-50
	reciprocal := w.Binary(llvm.FDiv, w.Cast(llvm.BitCast, w.splat(w.Int64(justUnderOne)), w.doubles()), w.Cast(llvm.UIToFP, y, w.doubles()))
	quotient, rest := x.Type().Zero(), x
	for range 2 {
		estimate := w.Cast(llvm.FPToUI, w.Binary(llvm.FMul, w.Cast(llvm.UIToFP, rest, w.doubles()), reciprocal), x.Type())
		quotient, rest = w.Add(quotient, estimate), w.Sub(rest, w.Mul(estimate, y))
	}
	return w.Add(quotient, w.Cast(llvm.ZExt, w.ICmp(llvm.UGE, rest, y), x.Type()))
}

func (w *widener) signedLongQuotient(x, y llvm.Value) llvm.Value {
	zero := x.Type().Zero()
	negatedIf := func(sign, value llvm.Value) llvm.Value {
		return w.Select(w.ICmp(llvm.SLT, sign, zero), w.Sub(zero, value), value)
	}
	return negatedIf(w.Binary(llvm.Xor, x, y), w.longQuotient(negatedIf(x, x), negatedIf(y, y)))
}
