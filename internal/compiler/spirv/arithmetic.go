package spirv

import (
	"brood/internal/compiler/llvm"
)

var arithmetic = handlers{
	"IAdd": wrapping(llvm.Add), "ISub": wrapping(llvm.Sub), "IMul": wrapping(llvm.Mul),
	"UDiv": onIntegers(llvm.UDiv), "SDiv": onIntegers(llvm.SDiv), "UMod": onIntegers(llvm.URem), "SRem": onIntegers(llvm.SRem), "SMod": signedModulo,
	"BitwiseAnd": onIntegers(llvm.And), "BitwiseOr": onIntegers(llvm.Or), "BitwiseXor": onIntegers(llvm.Xor),
	"LogicalAnd": onIntegers(llvm.And), "LogicalOr": onIntegers(llvm.Or), "Not": not, "LogicalNot": not,
	"ShiftLeftLogical": shift(llvm.Shl), "ShiftRightLogical": shift(llvm.LShr), "ShiftRightArithmetic": shift(llvm.AShr),
	"SNegate": func(o *op) llvm.Value {
		t := o.yields(integer)
		return o.withWrapFlags(o.Sub(t.ir.Zero(), o.like(t)))
	},
	"IAddCarry": withCarry(llvm.Add), "ISubBorrow": withCarry(llvm.Sub), "UMulExtended": wideProduct(unsigned), "SMulExtended": wideProduct(signed),

	"FAdd": onReals(llvm.FAdd), "FSub": onReals(llvm.FSub), "FMul": onReals(llvm.FMul),
	"FDiv": func(o *op) llvm.Value { return o.within(divisionUlps, onReals(llvm.FDiv)(o)) },
	"FRem": func(o *op) llvm.Value { return o.remainder(o.like(o.yields(floating)), o.like(o.out.t)) }, "FMod": realModulo,
	"FNegate": func(o *op) llvm.Value { return o.FNeg(o.like(o.yields(floating))).Allow(o.liberties()) },
	"VectorTimesScalar": func(o *op) llvm.Value {
		t := o.yields(floating)
		require(t.kind == vector, "its result is no vector")
		return o.Binary(llvm.FMul, o.like(t), o.Splat(o.like(t.element), t.ir.Len())).Allow(o.liberties())
	},
	"Dot": dot,

	"BitCount": func(o *op) llvm.Value {
		return o.Resize(o.IntrinsicOn("llvm.ctpop", o.alongside(o.yields(integer), integer).ir), o.out.t.ir, false)
	},
	"BitReverse": builtIn("bit_reverse", "U"), "BitFieldInsert": builtIn("bitfield_insert", "UUuu"),
	"BitFieldSExtract": builtIn("bitfield_extract_signed", "Suu"), "BitFieldUExtract": builtIn("bitfield_extract_unsigned", "Uuu"),

	"SDot": integerDot("ss_int", nil), "UDot": integerDot("uu_uint", nil), "SUDot": integerDot("su_int", nil),
	"SDotAccSat": integerDot("ss_int", signed), "UDotAccSat": integerDot("uu_uint", unsigned), "SUDotAccSat": integerDot("su_int", signed),
}

// alongside takes an operand with as many components as a type has.
func (o *op) alongside(t *typ, kinds kind) value {
	v := o.of(kinds)
	require(v.t.ir.Len() == t.ir.Len(), "%s and %s differ in their number of components", v.t, t)
	return v
}

func onIntegers(opcode llvm.Opcode) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		t := o.yields(integer | boolean)
		return o.Binary(opcode, o.like(t), o.like(t))
	}
}

func wrapping(opcode llvm.Opcode) func(*op) llvm.Value {
	return func(o *op) llvm.Value { return o.withWrapFlags(onIntegers(opcode)(o)) }
}

func (o *op) withWrapFlags(result llvm.Value) llvm.Value {
	if o.is("NoSignedWrap") {
		result.SetNoSignedWrap()
	}
	if o.is("NoUnsignedWrap") {
		result.SetNoUnsignedWrap()
	}
	return result
}

func not(o *op) llvm.Value { return o.Not(o.like(o.yields(integer | boolean))) }

func shift(opcode llvm.Opcode) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		t := o.yields(integer | boolean)
		result := o.Binary(opcode, o.like(t), o.Resize(o.alongside(t, integer|boolean).ir, t.ir, false))
		if opcode == llvm.Shl {
			o.withWrapFlags(result)
		}
		return result
	}
}

// signedModulo has the sign of the divisor.
func signedModulo(o *op) llvm.Value {
	t := o.yields(integer)
	x, y, zero := o.like(t), o.like(t), t.ir.Zero()
	remainder := o.Binary(llvm.SRem, x, y)
	isOpposite := o.And(o.ICmp(llvm.NE, remainder, zero), o.ICmp(llvm.SLT, o.Binary(llvm.Xor, remainder, y), zero))
	return o.Select(isOpposite, o.Add(remainder, y), remainder)
}

// pairOperands takes those of an instruction whose result is a struct of two such.
func (o *op) pairOperands() (x, y llvm.Value) {
	t := o.yields(structure).member(0)
	require(t.scalar().kind == integer && len(o.out.t.members) == 2 && o.out.t.members[1].ir == t.ir, "its result is not a pair of integers")
	return o.like(t), o.like(t)
}

func withCarry(opcode llvm.Opcode) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		x, y := o.pairOperands()
		result, predicate := o.Binary(opcode, x, y), llvm.ULT
		if opcode == llvm.Sub {
			predicate = llvm.UGT
		}
		return o.compose(o.out.t.ir, []llvm.Value{result, o.Resize(o.ICmp(predicate, result, x), x.Type(), false)})
	}
}

func wideProduct(as func(llvm.Value) argument) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		x, y := o.pairOperands()
		return o.compose(o.out.t.ir, []llvm.Value{o.Mul(x, y), o.call("mul_hi", x.Type(), as(x), as(y))})
	}
}

// fastMathModes has the liberties of each bit of FPFastMathMode.
var fastMathModes = map[uint32]llvm.FastMath{
	0x1: llvm.NoNaNs, 0x2: llvm.NoInfinities, 0x4: llvm.NoSignedZeros, 0x8: llvm.Reciprocal, 0x10: llvm.AllLiberties,
	0x10000: llvm.Contraction, 0x20000: llvm.Reassociation,
}

// liberties has only those that are asked for. SPIR-V also allows contraction unless a kernel forbids it,
// but a producer has then made a mad of each pair that the source lets it.
func (o *op) liberties() llvm.FastMath {
	liberties := o.Liberties
	if mode, isThere := o.decorations[o.Result].number("FPFastMathMode"); isThere {
		for bit, liberty := range fastMathModes {
			if mode&bit != 0 {
				liberties |= liberty
			}
		}
	}
	return liberties
}

func onReals(opcode llvm.Opcode) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		t := o.yields(floating)
		return o.Binary(opcode, o.like(t), o.like(t)).Allow(o.liberties())
	}
}

// The errors that OpenCL allows for floats.
const divisionUlps, rootUlps = 2.5, 3

func (r *reader) within(ulps float64, result llvm.Value) llvm.Value {
	t := result.Type()
	if !r.RoundsCorrectly && result.IsInstruction() && t == t.WithScalar(r.Context.Float()) {
		result.AllowError(ulps)
	}
	return result
}

func (r *reader) remainder(x, y llvm.Value) llvm.Value {
	if x.IsConstant() && y.IsConstant() {
		return r.Binary(llvm.FRem, x, y)
	}
	return r.call("fmod", x.Type(), signed(x), signed(y))
}

// realModulo has the sign of the divisor.
func realModulo(o *op) llvm.Value {
	t := o.yields(floating)
	x, y := o.like(t), o.like(t)
	remainder := o.remainder(x, y)
	isOpposite := o.And(o.FCmp(llvm.OrderedNE, remainder, t.ir.Zero()), o.Binary(llvm.Xor, o.hasSign(remainder), o.hasSign(y)))
	return o.Select(isOpposite, o.Binary(llvm.FAdd, remainder, y), remainder)
}

// dot leaves to the library the lengths that OpenCL C has.
func dot(o *op) llvm.Value {
	x := o.of(floating)
	y, t := o.like(x.t), x.t.scalar().ir
	if x.t.ir.Len() <= 4 {
		return o.call("dot", t, signed(x.ir), signed(y))
	}
	return o.fold(llvm.FAdd, o.Binary(llvm.FMul, x.ir, y))
}

// integerDot takes four bytes, packed or not. With a way to pass it, it adds an accumulator.
func integerDot(signs string, accumulator func(llvm.Value) argument) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		word := o.Context.Int(32)
		packed := func() argument {
			v := o.of(integer).ir
			require(v.Type() == word || v.Type() == o.Context.Int(8).Vector(4), "Brood has dot products only of four bytes")
			return unsigned(o.Cast(llvm.BitCast, v, word))
		}
		t := o.out.t
		require(t.kind == integer, "its result is no integer")
		sum := o.Resize(o.call("dot_4x8packed_"+signs, word, packed(), packed()), t.ir, signs != "uu_uint")
		if accumulator == nil {
			return sum
		}
		return o.call("add_sat", t.ir, accumulator(sum), accumulator(o.like(t)))
	}
}
