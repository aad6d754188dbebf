package shape

import (
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/program"
)

// The gang intrinsics of the device library.
const (
	GangSize = "__brood_gang_size"
	GangRank = "__brood_gang_rank"
	// FirstLanePrefix begins the calls that give what a strided integer is in the first lane, even if that is idle.
	FirstLanePrefix = "brood.first_lane."
	// KeepsStridePrefix begins those that tell whether the active lanes of an integer follow its speculated stride.
	KeepsStridePrefix = "brood.keeps_stride."
	// FailureHint says whether a pipe call has come too early, and returns that.
	FailureHint = "__brood_came_too_early"
	// clockCall reads the time, of which a gang needs one sample.
	clockCall = attribute.RarePrefix + "clock"
	// groupOncePrefix begins the gang-once calls that give all gangs of a group the same result.
	groupOncePrefix = attribute.GangOncePrefix + "group_"
	// childOncePrefix begins those that hand out the records of children.
	childOncePrefix = attribute.GangOncePrefix + "child_"
)

// IsGangOnce reports whether an instruction is a call that is made once for a whole gang.
func IsGangOnce(instruction llvm.Value) bool {
	return strings.HasPrefix(instruction.CalleeName(), attribute.GangOncePrefix)
}

// SharedArguments counts those of a call that can be made in its form for a gang, and is 0 for any other instruction.
func (a *Analysis) SharedArguments(call llvm.Value) int {
	if call.Opcode() != llvm.Call || !call.Callee().IsFunction() {
		return 0
	}
	if count := attribute.Read(call.Callee().Attributes(), attribute.SharedArguments); a.AllUniform(call.Arguments()[:count]) {
		return int(count)
	}
	return 0
}

// IsAppend reports whether such a call hands out the records of children. Any other is part of a pipe's built-in function.
func IsAppend(instruction llvm.Value) bool {
	return strings.HasPrefix(instruction.CalleeName(), childOncePrefix)
}

// IsPipeCall reports whether an instruction is one of those others.
func IsPipeCall(instruction llvm.Value) bool {
	return IsGangOnce(instruction) && !IsAppend(instruction)
}

// IsGroupOnce reports whether such a call gives all gangs of a group the same result.
func IsGroupOnce(instruction llvm.Value) bool {
	return strings.HasPrefix(instruction.CalleeName(), groupOncePrefix)
}

func (a *Analysis) derive(instruction llvm.Value, node *flow.Node) Shape {
	switch instruction.Opcode() {
	case llvm.Phi:
		return a.derivePhi(instruction, node)
	case llvm.Alloca, llvm.AtomicRMW, llvm.AtomicCmpXchg:
		return Varying
	case llvm.Load:
		if !a.isStable(instruction) {
			return Varying
		}
	case llvm.Call:
		if instruction.IntrinsicName() == "" {
			return a.deriveCall(instruction)
		}
	default:
	}
	if a.AllUniform(instruction.Operands()) {
		return Uniform
	}
	if a.lanes == 0 || !canHaveStride(instruction.Type()) {
		return Varying
	}
	if shape := a.deriveLinear(instruction); !shape.Varying {
		return a.fit(shape, instruction.Type())
	}
	return a.fit(a.guess(instruction), instruction.Type())
}

func (a *Analysis) deriveCall(call llvm.Value) Shape {
	switch exchange, isExchange := ExchangeOf(call); {
	case IsGroupOnce(call), call.CalleeName() == FailureHint && a.Of(call.Operand(0)) == Uniform:
		return Uniform
	case call.Callee().IsFunction() && attribute.Has(call.Callee().Attributes(), attribute.KeepsUniform) && a.AllUniform(call.Arguments()):
		return Uniform
	case a.lanes == 0:
		return Varying
	case isExchange:
		return a.deriveExchange(exchange.Kind, call)
	case call.CalleeName() == GangSize, call.CalleeName() == clockCall, IsGangOnce(call),
		strings.HasPrefix(call.CalleeName(), FirstLanePrefix), strings.HasPrefix(call.CalleeName(), KeepsStridePrefix):
		return Uniform
	case call.CalleeName() == GangRank:
		return speculate(1)
	}
	return Varying
}

// AllUniform reports whether each of some values is uniform.
func (a *Analysis) AllUniform(values []llvm.Value) bool {
	for _, value := range values {
		if a.Of(value) != Uniform {
			return false
		}
	}
	return true
}

func canHaveStride(t llvm.Type) bool {
	return t.Kind() == llvm.PointerKind || t.Kind() == llvm.IntegerKind && t.Bits() >= 8 && t.Bits() <= 64
}

// fit keeps a stride only if a whole vector spans under half of the type's range, so that one test
// at the last lane can find a wrap.
func (a *Analysis) fit(shape Shape, t llvm.Type) Shape {
	bits := 64
	if t.Kind() == llvm.IntegerKind {
		bits = t.Bits()
	}
	if limit := int64(1) << (min(bits, 40) - 1) / int64(a.lanes); shape.Stride >= limit || shape.Stride <= -limit {
		return Varying
	}
	shape.Wraps = shape.Wraps && bits < 64 && (shape.Stride != 0 || shape.Speculated)
	return shape
}

// IsLinear reports whether the first lane of an instruction's result follows from the first lanes
// of its operands. Otherwise its stride, if it has one, is a guess about the computed vector.
func (a *Analysis) IsLinear(instruction llvm.Value) bool { return !a.deriveLinear(instruction).Varying }

func (a *Analysis) deriveLinear(instruction llvm.Value) Shape {
	opcode := instruction.Opcode()
	if opcode.IsBinary() {
		return a.deriveArithmetic(instruction)
	}
	x := a.Of(instruction.Operand(0))
	switch opcode {
	case llvm.GetElementPtr:
		return a.deriveAddress(instruction)
	case llvm.Trunc:
		return mayWrap(x, !instruction.HasNoSignedWrap())
	case llvm.Freeze, llvm.PtrToInt:
		return mayWrap(x, true)
	case llvm.IntToPtr:
		if instruction.Operand(0).Type().Bits() == 64 {
			return x
		}
	case llvm.SExt, llvm.ZExt:
		if x.Varying || a.ExtendsExactly(instruction) {
			return x
		}
		return Shape{Stride: x.Stride, Speculated: true}
	case llvm.Select:
		if x == Uniform {
			return a.Of(instruction.Operand(1)).join(a.Of(instruction.Operand(2)))
		}
	default:
	}
	return Varying
}

// ExtendsExactly reports whether a sext or zext is sure to keep the stride of its operand.
func (a *Analysis) ExtendsExactly(extension llvm.Value) bool {
	return !a.Of(extension.Operand(0)).Wraps && (extension.Opcode() == llvm.SExt || extension.IsNonNegative())
}

func mayWrap(shape Shape, wraps bool) Shape {
	shape.Wraps = !shape.Varying && (shape.Wraps || wraps)
	return shape
}

func (a *Analysis) deriveArithmetic(instruction llvm.Value) Shape {
	x, y := a.Of(instruction.Operand(0)), a.Of(instruction.Operand(1))
	constant, isConstant := instruction.Operand(1).Int()
	var stride int64
	switch opcode := instruction.Opcode(); {
	case opcode == llvm.Or && instruction.IsDisjoint():
		return combine(x.Stride+y.Stride, x, y)
	case opcode == llvm.Xor && isConstant && constant == -1:
		return combine(-x.Stride, x)
	case opcode == llvm.Add:
		stride = x.Stride + y.Stride
	case opcode == llvm.Sub:
		stride = x.Stride - y.Stride
	case opcode == llvm.Mul && isConstant:
		stride = x.Stride * constant
	case opcode == llvm.Mul && x.Stride == 0 && y.Stride == 0:
	case opcode == llvm.Shl && isConstant && constant >= 0 && constant < 64:
		stride = x.Stride << constant
	default:
		return Varying
	}
	return mayWrap(combine(stride, x, y), !instruction.HasNoSignedWrap())
}

func (a *Analysis) deriveAddress(address llvm.Value) Shape {
	operands := address.Operands()
	shape, indexed := a.Of(operands[0]), address.SourceType()
	for i, index := range operands[1:] {
		if i > 0 {
			field, _ := index.Int()
			indexed = indexed.Member(int(field))
		}
		step := a.ofIndex(address, index)
		if step.Wraps {
			return Varying
		}
		shape = combine(shape.Stride+step.Stride*a.layout.Size(indexed), shape, step)
	}
	return shape
}

// SmallIndex marks a getelementptr that stays within program.MaxSmallBufferBytes, if it is inbounds.
const SmallIndex = "brood.small_index"

// ofIndex knows that a small index cannot wrap between an active lane and any other.
func (a *Analysis) ofIndex(address, index llvm.Value) Shape {
	if index.Opcode() == llvm.SExt && address.HasMetadata(SmallIndex) && address.IsInBounds() {
		if word := a.Of(index.Operand(0)); word.IsStrided() && max(word.Stride, -word.Stride)*int64(a.lanes) < program.MaxSmallBufferBytes {
			return Shape{Stride: word.Stride}
		}
	}
	return a.Of(index)
}
