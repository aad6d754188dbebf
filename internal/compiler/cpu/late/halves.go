package late

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
)

// promotedIntrinsics give the right half if they compute with floats and round again. llvm.fma does not.
var promotedIntrinsics = strings.Fields(`llvm.sqrt
	llvm.minnum llvm.maxnum llvm.minimum llvm.maximum llvm.minimumnum llvm.maximumnum
	llvm.floor llvm.ceil llvm.trunc llvm.rint llvm.nearbyint llvm.round llvm.roundeven`)

// PromoteHalves makes each operation on halves one on floats, between conversions of whole vectors. LLVM's code
// generator would take many of them lane by lane, and would call a function for each conversion that the processor lacks.
func PromoteHalves(module llvm.Module, converts bool) {
	p := promoter{module.Context().NewBuilder(), converts}
	defer p.Dispose()
	for function := range module.Functions() {
		for instruction := range function.Instructions() {
			if !instruction.Type().HasHalves() && (instruction.OperandCount() == 0 || !instruction.Operand(0).Type().HasHalves()) {
				continue
			}
			p.Before(instruction)
			p.Locate(instruction)
			if promoted := p.promote(instruction); !promoted.IsNil() {
				instruction.Replace(promoted)
			}
		}
	}
}

type promoter struct {
	llvm.Builder
	converts bool
}

// promote returns nil for an instruction that only moves halves or changes their signs.
func (p promoter) promote(instruction llvm.Value) llvm.Value {
	operand := func(index int) llvm.Value { return p.widen(instruction.Operand(index)) }
	switch opcode, name, t := instruction.Opcode(), instruction.IntrinsicName(), instruction.Type(); {
	case opcode.IsBinary():
		return p.narrow(p.Binary(opcode, operand(0), operand(1)))
	case opcode == llvm.FCmp:
		return p.FCmp(instruction.Predicate(), operand(0), operand(1))
	case opcode == llvm.FPExt, opcode == llvm.FPToSI, opcode == llvm.FPToUI:
		return p.Cast(opcode, operand(0), t)
	case opcode == llvm.SIToFP, opcode == llvm.UIToFP: // which is exact up to far beyond all halves
		return p.narrow(p.Cast(opcode, instruction.Operand(0), t.WithScalar(p.Context.Float())))
	case opcode == llvm.FPTrunc && instruction.Operand(0).Type().HasReals():
		return p.narrow(instruction.Operand(0))
	case name == "llvm.fma": // doubles lose only digits that cannot decide how the sum is rounded
		long := func(index int) llvm.Value { return p.ResizeReal(operand(index), t.WithScalar(p.Context.Double())) }
		return p.narrow(p.IntrinsicOn("llvm.fmuladd", long(0), long(1), long(2)))
	case slices.Contains(promotedIntrinsics, name):
		arguments := instruction.Arguments()
		for i := range arguments {
			arguments[i] = operand(i)
		}
		return p.narrow(p.IntrinsicOn(name, arguments...))
	}
	return llvm.Value{}
}

// The bits of a half, and those of floats at the edges of its range.
const (
	halfSign, halfInfinity, halfQuietNaN, smallestNormalHalf = 0x8000, 0x7c00, 0x7e00, 0x400

	extraDigits     = 23 - 10
	extraBias       = (127 - 15) << 23
	floatOfSmallest = (127 - 24) << 23
	floatOfNormal   = (127 - 14) << 23
	floatOfOverflow = (127 + 16) << 23
	floatInfinity   = 0xff << 23
	// The last digit of 1/2 is worth the smallest half.
	floatOfOneHalf = (127 - 1) << 23
)

func (p promoter) widen(x llvm.Value) llvm.Value {
	floats, words := x.Type().WithScalar(p.Context.Float()), x.Type().WithScalar(p.Context.Int(32))
	if p.converts {
		return p.Cast(llvm.FPExt, x, floats)
	}
	word := func(bits int64) llvm.Value { return p.constant(words, bits) }
	bits := p.Cast(llvm.ZExt, p.Cast(llvm.BitCast, x, words.WithScalar(p.Context.Int(16))), words)
	size := p.And(bits, word(halfSign-1))
	bias := p.Select(p.ICmp(llvm.SLT, size, word(halfInfinity)), word(extraBias), word(2*extraBias))
	normal := p.Add(p.Binary(llvm.Shl, size, word(extraDigits)), bias)
	subnormal := p.Binary(llvm.FMul, p.Cast(llvm.SIToFP, size, floats), p.Cast(llvm.BitCast, word(floatOfSmallest), floats))
	result := p.Select(p.ICmp(llvm.SLT, size, word(smallestNormalHalf)), p.Cast(llvm.BitCast, subnormal, words), normal)
	return p.Cast(llvm.BitCast, p.Or(result, p.Binary(llvm.Shl, p.And(bits, word(halfSign)), word(16))), floats)
}

// narrow rounds floats or doubles to the nearest halves.
func (p promoter) narrow(x llvm.Value) llvm.Value {
	floats, words, halves := x.Type().WithScalar(p.Context.Float()), x.Type().WithScalar(p.Context.Int(32)), x.Type().WithScalar(p.Context.Half())
	if x.Type() != floats {
		x = p.Cast(llvm.FPTrunc, p.roundToOdd(x), floats)
	}
	if p.converts {
		return p.Cast(llvm.FPTrunc, x, halves)
	}
	word := func(bits int64) llvm.Value { return p.constant(words, bits) }
	bits := p.Cast(llvm.BitCast, x, words)
	size := p.And(bits, word(1<<31-1))
	isOdd := p.And(p.Binary(llvm.LShr, size, word(extraDigits)), word(1))
	normal := p.Binary(llvm.LShr, p.Add(p.Add(size, isOdd), word(1<<(extraDigits-1)-1-extraBias)), word(extraDigits))
	aligned := p.Binary(llvm.FAdd, p.Cast(llvm.BitCast, size, floats), p.Cast(llvm.BitCast, word(floatOfOneHalf), floats))
	subnormal := p.Sub(p.Cast(llvm.BitCast, aligned, words), word(floatOfOneHalf))
	finite := p.Select(p.ICmp(llvm.SLT, size, word(floatOfNormal)), subnormal, normal)
	beyond := p.Select(p.ICmp(llvm.SGT, size, word(floatInfinity)), word(halfQuietNaN), word(halfInfinity))
	result := p.Select(p.ICmp(llvm.SLT, size, word(floatOfOverflow)), finite, beyond)
	result = p.Or(result, p.And(p.Binary(llvm.LShr, bits, word(16)), word(halfSign)))
	return p.Cast(llvm.BitCast, p.Cast(llvm.Trunc, result, words.WithScalar(p.Context.Int(16))), halves)
}

// roundToOdd leaves a double the digits of a float. The last stands for all that are dropped, so that a second rounding is right.
func (p promoter) roundToOdd(x llvm.Value) llvm.Value {
	longs := x.Type().WithScalar(p.Context.Int(64))
	bits, dropped := p.Cast(llvm.BitCast, x, longs), p.constant(longs, 1<<(52-23)-1)
	sticky := p.Add(p.And(bits, dropped), dropped)
	return p.Cast(llvm.BitCast, p.And(p.Or(bits, sticky), p.Not(dropped)), x.Type())
}

func (p promoter) constant(t llvm.Type, bits int64) llvm.Value {
	if t.Kind() == llvm.VectorKind {
		return p.Splat(t.Element().Const(bits), t.Len())
	}
	return t.Const(bits)
}
