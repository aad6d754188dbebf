package model

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// VectorForm says how to call an intrinsic on vectors.
type VectorForm struct {
	// Overloads lists the types in its name: arguments by index, or Result.
	Overloads []int
	// HasImmediate is set when the last argument is a constant that stays scalar.
	HasImmediate bool
}

// Result stands for the type of a call among its overloads.
const Result = -1

// VectorForms has the intrinsics without effects that every instruction set has for vectors.
var VectorForms = func() map[string]VectorForm {
	forms := map[string]VectorForm{}
	add := func(form VectorForm, names string) {
		for name := range strings.FieldsSeq(names) {
			forms["llvm."+name] = form
		}
	}
	add(VectorForm{Overloads: []int{0}}, `sqrt fabs fma fmuladd copysign canonicalize
		minnum maxnum minimum maximum minimumnum maximumnum floor ceil trunc rint nearbyint round roundeven
		smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat ctpop bswap bitreverse fshl fshr`)
	add(VectorForm{Overloads: []int{0}, HasImmediate: true}, "abs ctlz cttz is.fpclass")
	add(VectorForm{Overloads: []int{Result, 0}}, "fptosi.sat fptoui.sat scmp ucmp")
	add(VectorForm{Overloads: []int{0, 1}}, "ldexp")
	return forms
}()

// HasVectorForm reports whether a call with varying arguments needs no loop over the lanes.
func HasVectorForm(call llvm.Value) bool {
	name := call.IntrinsicName()
	_, ok := VectorForms[name]
	_, isExchange := shape.ExchangeOf(call)
	return ok || isExchange || IsHint(call) || name == "llvm.prefetch" || name == "llvm.expect" || call.CalleeName() == shape.GangRank ||
		strings.HasSuffix(name, ".with.overflow") && call.Operand(0).Type().Len() == 0
}

// IsHint reports whether an instruction only informs LLVM, of things that masks would make false.
func IsHint(instruction llvm.Value) bool {
	return slices.Contains([]string{"llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.lifetime.start", "llvm.lifetime.end"}, instruction.IntrinsicName())
}

// Reduction combines the lanes' operands of an atomic update.
type Reduction struct {
	Intrinsic string
	// Identity gives the operand that changes nothing, for an integer of some bits.
	Identity func(bits int) int64
}

func zero(int) int64    { return 0 }
func allOnes(int) int64 { return -1 }

// Reductions has the updates whose operands can be combined in any order.
var Reductions = map[llvm.Update]Reduction{
	llvm.UpdateAdd: {"add", zero}, llvm.UpdateSub: {"add", zero},
	llvm.UpdateOr: {"or", zero}, llvm.UpdateXor: {"xor", zero}, llvm.UpdateAnd: {"and", allOnes},
	llvm.UpdateUMax: {"umax", zero}, llvm.UpdateUMin: {"umin", allOnes},
	llvm.UpdateMax: {"smax", func(bits int) int64 { return -1 << (bits - 1) }},
	llvm.UpdateMin: {"smin", func(bits int) int64 { return ^(-1 << (bits - 1)) }},
}
