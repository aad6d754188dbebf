package simd

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// arithmetic translates the instructions that treat each scalar of their operands alike.
func (w *widener) arithmetic(instruction llvm.Value) []llvm.Value {
	opcode := instruction.Opcode()
	switch {
	case opcode == llvm.BitCast && instruction.Type().Len() != instruction.Operand(0).Type().Len():
		return w.regroup(instruction)
	case opcode.IsBinary(), opcode.IsCast():
	case slices.Contains([]llvm.Opcode{llvm.FNeg, llvm.Freeze, llvm.ICmp, llvm.FCmp, llvm.Select}, opcode):
	default:
		return w.eachLane(instruction)
	}
	return w.eachPart(instruction, instruction.Operands(), func(x []llvm.Value, result llvm.Type) llvm.Value {
		return w.operation(instruction, x, result)
	})
}

// eachPart builds a vector for each scalar of a result from the same part of each operand. An operand
// of one part serves all.
func (w *widener) eachPart(instruction llvm.Value, operands []llvm.Value, build func([]llvm.Value, llvm.Type) llvm.Value) []llvm.Value {
	inputs := make([][]llvm.Value, len(operands))
	for i, operand := range operands {
		inputs[i] = w.parts(operand)
	}
	var results []llvm.Value
	for part, result := range w.ScalarsOf(instruction.Type()) {
		x := make([]llvm.Value, len(inputs))
		for i, input := range inputs {
			x[i] = input[part%len(input)]
		}
		results = append(results, build(x, result.Vector(w.Lanes)))
	}
	return results
}

// operation drops the flags that promise no overflow, since idle lanes make no promises.
func (w *widener) operation(instruction llvm.Value, x []llvm.Value, result llvm.Type) llvm.Value {
	var value llvm.Value
	switch opcode := instruction.Opcode(); {
	case opcode.IsIntegerDivision():
		return w.divide(opcode, x[0], divisor{x[1], w.Shapes.Of(instruction.Operand(1)) == shape.Uniform && instruction.Type().Len() == 0})
	case opcode.IsBinary():
		value = w.Binary(opcode, x[0], x[1])
	case opcode == llvm.ZExt && instruction.IsNonNegative():
		return w.Cast(llvm.SExt, x[0], result) // the extension that gathers have built in
	case opcode == llvm.UIToFP && instruction.IsNonNegative():
		return w.Cast(llvm.SIToFP, x[0], result)
	case opcode.IsCast():
		return w.Cast(opcode, x[0], result)
	case opcode == llvm.Freeze:
		return w.Freeze(x[0])
	case opcode == llvm.ICmp:
		return w.ICmp(instruction.Predicate(), x[0], x[1])
	case opcode == llvm.FCmp:
		value = w.FCmp(instruction.Predicate(), x[0], x[1])
	case opcode == llvm.FNeg:
		value = w.FNeg(x[0])
	default:
		return w.Select(x[0], x[1], x[2])
	}
	value.CopyFastMath(instruction)
	return value
}

// regroup translates a bitcast that changes the number of scalars, such as uchar4 to uint.
func (w *widener) regroup(cast llvm.Value) []llvm.Value {
	from, to := w.ScalarsOf(cast.Operand(0).Type()), w.ScalarsOf(cast.Type())
	if max(len(from), len(to))%min(len(from), len(to)) != 0 {
		return w.eachLane(cast)
	}
	fromBits, toBits := w.Layout.Bits(from[0].Type), w.Layout.Bits(to[0].Type)
	widest := w.Context.Int(max(fromBits, toBits))
	inputs := slices.Clone(w.parts(cast.Operand(0)))
	for i, input := range inputs {
		inputs[i] = w.Cast(llvm.ZExt, w.Cast(llvm.BitCast, input, w.Context.Int(fromBits).Vector(w.Lanes)), widest.Vector(w.Lanes))
	}
	shift := func(opcode llvm.Opcode, x llvm.Value, bits int) llvm.Value {
		return w.Binary(opcode, x, w.splat(widest.Const(int64(bits))))
	}
	results := make([]llvm.Value, len(to))
	for i := range results {
		start := i * toBits
		bits := shift(llvm.LShr, inputs[start/fromBits], start%fromBits)
		if toBits > fromBits {
			bits = w.Freeze(bits) // one undefined part, as in a uchar3, must not spoil the others
		}
		for at := fromBits; at < toBits; at += fromBits {
			bits = w.Or(bits, shift(llvm.Shl, w.Freeze(inputs[(start+at)/fromBits]), at))
		}
		results[i] = w.Cast(llvm.BitCast, w.Cast(llvm.Trunc, bits, w.Context.Int(toBits).Vector(w.Lanes)), to[i].Vector(w.Lanes))
	}
	return results
}
