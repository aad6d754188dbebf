package spirv

import (
	"brood/internal/compiler/llvm"
)

var comparisons = handlers{
	"IEqual": compare(llvm.EQ), "INotEqual": compare(llvm.NE), "LogicalEqual": compare(llvm.EQ), "LogicalNotEqual": compare(llvm.NE),
	"PtrEqual": compare(llvm.EQ), "PtrNotEqual": compare(llvm.NE),
	"ULessThan": compare(llvm.ULT), "ULessThanEqual": compare(llvm.ULE), "UGreaterThan": compare(llvm.UGT), "UGreaterThanEqual": compare(llvm.UGE),
	"SLessThan": compare(llvm.SLT), "SLessThanEqual": compare(llvm.SLE), "SGreaterThan": compare(llvm.SGT), "SGreaterThanEqual": compare(llvm.SGE),

	"FOrdEqual": compareReals(llvm.OrderedEQ), "FOrdNotEqual": compareReals(llvm.OrderedNE), "LessOrGreater": compareReals(llvm.OrderedNE),
	"FOrdLessThan": compareReals(llvm.OrderedLT), "FOrdLessThanEqual": compareReals(llvm.OrderedLE),
	"FOrdGreaterThan": compareReals(llvm.OrderedGT), "FOrdGreaterThanEqual": compareReals(llvm.OrderedGE),
	"FUnordEqual": compareReals(llvm.UnorderedEQ), "FUnordNotEqual": compareReals(llvm.UnorderedNE),
	"FUnordLessThan": compareReals(llvm.UnorderedLT), "FUnordLessThanEqual": compareReals(llvm.UnorderedLE),
	"FUnordGreaterThan": compareReals(llvm.UnorderedGT), "FUnordGreaterThanEqual": compareReals(llvm.UnorderedGE),
	"Ordered": compareReals(llvm.Ordered), "Unordered": compareReals(llvm.Unordered),

	"IsNan": classify("isnan"), "IsInf": classify("isinf"), "IsFinite": classify("isfinite"), "IsNormal": classify("isnormal"),
	"SignBitSet": func(o *op) llvm.Value { return o.hasSign(o.of(floating).ir) },

	"Any": func(o *op) llvm.Value { return o.fold(llvm.Or, o.truths()) },
	"All": func(o *op) llvm.Value { return o.fold(llvm.And, o.truths()) },
	"Select": func(o *op) llvm.Value {
		t, condition := o.yields(data), o.of(boolean)
		require(condition.t.kind != vector || t.kind == vector && t.ir.Len() == condition.t.ir.Len(), "its condition does not fit its result")
		return o.Select(condition.ir, o.like(t), o.like(t))
	},
}

func compare(predicate llvm.Predicate) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		x := o.of(integer | boolean | address)
		return o.ICmp(predicate, x.ir, o.like(x.t))
	}
}

func compareReals(predicate llvm.Predicate) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		x := o.of(floating)
		return o.FCmp(predicate, x.ir, o.like(x.t))
	}
}

// bitsOf is the type of integers that are as wide as some numbers.
func (r *reader) bitsOf(t llvm.Type) llvm.Type {
	return t.WithScalar(r.Context.Int(r.module.Layout().Bits(t) / max(t.Len(), 1)))
}

func (r *reader) isNonzero(x llvm.Value) llvm.Value { return r.ICmp(llvm.NE, x, x.Type().Zero()) }

func (r *reader) hasSign(x llvm.Value) llvm.Value {
	bits := r.bitsOf(x.Type())
	return r.ICmp(llvm.SLT, r.Cast(llvm.BitCast, x, bits), bits.Zero())
}

// truths takes Booleans, as SPIR-V says, or the integers of OpenCL C's any and all, as LLVM's back end gives.
func (o *op) truths() llvm.Value {
	x := o.of(boolean | integer)
	if x.t.scalar().kind == integer {
		return o.hasSign(x.ir)
	}
	return x.ir
}

// classify calls a relational function, which gives an int for a scalar.
func classify(name string) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		x, answer := o.of(floating), o.Context.Int(32)
		if x.t.kind == vector {
			answer = o.bitsOf(x.t.ir)
		}
		return o.isNonzero(o.call(name, answer, signed(x.ir)))
	}
}
