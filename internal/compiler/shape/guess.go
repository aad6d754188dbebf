package shape

import "brood/internal/compiler/llvm"

func speculate(stride int64) Shape { return Shape{Stride: stride, Wraps: true, Speculated: true} }

// guess names the stride that an index usually keeps through wrapping, clamping, mirroring or splitting into
// row and column. A wrong guess costs a test and nothing else.
func (a *Analysis) guess(instruction llvm.Value) Shape {
	opcode := instruction.Opcode()
	if opcode == llvm.Select {
		return guessEither(a.Of(instruction.Operand(1)), a.Of(instruction.Operand(2)))
	}
	if opcode == llvm.FPToSI || opcode == llvm.FPToUI {
		return a.guessConverted(instruction.Operand(0))
	}
	switch instruction.IntrinsicName() {
	case "llvm.abs":
		return guessEither(a.Of(instruction.Operand(0)), Uniform)
	case "llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax":
		return guessEither(a.Of(instruction.Operand(0)), a.Of(instruction.Operand(1)))
	}
	if !opcode.IsBinary() {
		return Varying
	}
	x, y := instruction.Operand(0), instruction.Operand(1)
	if opcode == llvm.And && a.Of(x) == Uniform {
		x, y = y, x
	}
	if a.Of(x).Varying || a.Of(y) != Uniform {
		return Varying
	}
	return a.guessSplit(opcode, a.Of(x).Stride, y)
}

// guessEither expects a choice between a moving value and a fixed one to take the moving one, and one
// between an index and its mirror image to take the index.
func guessEither(x, y Shape) Shape {
	switch {
	case x.Varying || y.Varying:
		return Varying
	case x.Stride != 0 && (y.Stride == 0 || y.Stride == x.Stride):
		return speculate(x.Stride)
	case x.Stride == 0 && y.Stride != 0:
		return speculate(y.Stride)
	case x.Stride != 0 && x.Stride == -y.Stride:
		return speculate(max(x.Stride, y.Stride))
	}
	return Varying
}

// guessSplit expects a whole vector to lie within one period of a quotient or remainder.
func (a *Analysis) guessSplit(opcode llvm.Opcode, stride int64, by llvm.Value) Shape {
	span := max(stride, -stride) * int64(a.lanes)
	constant, isConstant := by.Int()
	within := func(period int64, stride int64) Shape {
		if isConstant && period < span {
			return Varying
		}
		return speculate(stride)
	}
	switch opcode {
	case llvm.URem, llvm.SRem:
		return within(constant, stride)
	case llvm.UDiv, llvm.SDiv:
		return within(constant, 0)
	case llvm.And:
		if lowest := constant & -constant; isConstant && lowest >= span {
			return speculate(0)
		}
		return within((constant+1)&^constant, stride)
	case llvm.LShr, llvm.AShr:
		period := int64(1) << (constant & 63)
		if isConstant && stride%period == 0 {
			return speculate(stride / period)
		}
		return within(period, 0)
	default:
		return Varying
	}
}
