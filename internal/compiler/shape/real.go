package shape

import (
	"math"

	"brood/internal/compiler/llvm"
)

// A real number has no stride, since rounding may break any. One that is made from a strided integer has a slope: about what
// each lane adds to the lane before it. That is only a guess at the stride of the integer which it becomes, as an image's coordinate does.

// noSlope spreads through arithmetic.
var noSlope = math.NaN()

func (a *Analysis) slopeOf(value llvm.Value) float64 {
	if a.Of(value) == Uniform {
		return 0
	}
	if slope, isKnown := a.slopes[value]; isKnown {
		return slope
	}
	return noSlope
}

// updateSlope reports whether an instruction's slope has changed. A phi has none, so no change comes round again.
func (a *Analysis) updateSlope(instruction llvm.Value) bool {
	if t := instruction.Type(); a.lanes == 0 || !t.HasReals() || t.Kind() == llvm.VectorKind {
		return false
	}
	old, hadSlope := a.slopes[instruction]
	slope := a.deriveSlope(instruction)
	if math.IsNaN(slope) {
		delete(a.slopes, instruction)
		return hadSlope
	}
	a.slopes[instruction] = slope
	return !hadSlope || slope != old
}

func (a *Analysis) deriveSlope(instruction llvm.Value) float64 {
	slope := func(operand int) float64 { return a.slopeOf(instruction.Operand(operand)) }
	switch instruction.Opcode() {
	case llvm.SIToFP, llvm.UIToFP:
		if integer := a.Of(instruction.Operand(0)); !integer.Varying {
			return float64(integer.Stride)
		}
	case llvm.Freeze, llvm.FPExt, llvm.FPTrunc:
		return slope(0)
	case llvm.FNeg:
		return -slope(0)
	case llvm.FAdd:
		return slope(0) + slope(1)
	case llvm.FSub:
		return slope(0) - slope(1)
	case llvm.FMul:
		return a.slopeOfProduct(instruction.Operand(0), instruction.Operand(1))
	case llvm.Select:
		return slopeOfEither(slope(1), slope(2))
	default:
	}
	switch instruction.IntrinsicName() {
	case "llvm.floor", "llvm.ceil", "llvm.trunc", "llvm.rint", "llvm.round":
		if isWhole(slope(0)) {
			return slope(0)
		}
	case "llvm.minnum", "llvm.maxnum":
		return slopeOfEither(slope(0), slope(1))
	case "llvm.fma", "llvm.fmuladd":
		return a.slopeOfProduct(instruction.Operand(0), instruction.Operand(1)) + slope(2)
	}
	return noSlope
}

func (a *Analysis) slopeOfProduct(x, y llvm.Value) float64 {
	if factor, isConstant := y.Real(); isConstant {
		return a.slopeOf(x) * factor
	}
	if factor, isConstant := x.Real(); isConstant {
		return a.slopeOf(y) * factor
	}
	if a.slopeOf(x) == 0 && a.slopeOf(y) == 0 {
		return 0
	}
	return noSlope
}

// slopeOfEither expects a choice between a moving value and a fixed one, such as a clamp, to take the moving one.
func slopeOfEither(x, y float64) float64 {
	switch {
	case x != 0 && (y == 0 || y == x):
		return x
	case x == 0 && y != 0:
		return y
	}
	return noSlope
}

func isWhole(slope float64) bool {
	return slope == math.Trunc(slope) && math.Abs(slope) <= math.MaxInt32
}

// guessConverted is for a real number that becomes an integer.
func (a *Analysis) guessConverted(number llvm.Value) Shape {
	if slope := a.slopeOf(number); isWhole(slope) {
		return speculate(int64(slope))
	}
	return Varying
}
