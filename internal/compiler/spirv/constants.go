package spirv

import (
	"brood/internal/compiler/llvm"
	"brood/internal/contract/spv"
)

func (o *op) declareConstant() {
	o.out.ir = o.computeConstant()
	require(o.out.nesting <= maxNesting, "it is nested more than %d deep", maxNesting)
	require(o.out.t.kind&data != 0 && o.out.ir.Type() == o.out.t.ir, "it cannot have the type %s", o.out.t)
	if !o.out.ir.IsConstant() {
		o.locals[o.Result], o.out.ir = o.out, llvm.Value{}
	}
	o.globals[o.Result] = o.out
}

// computeDeferred builds a global value within a function.
func (r *reader) computeDeferred(o *op) llvm.Value {
	if o.Name == "Variable" {
		return o.copyBuiltIn()
	}
	r.spend(int64(len(o.Operands)))
	return o.computeConstant()
}

func (o *op) computeConstant() llvm.Value {
	t := o.out.t
	switch o.Name {
	case "ConstantTrue", "SpecConstantTrue":
		return o.Context.Int(1).Const(int64(min(o.specialized(1), 1)))
	case "ConstantFalse", "SpecConstantFalse":
		return o.Context.Int(1).Const(int64(min(o.specialized(0), 1)))
	case "Constant", "SpecConstant":
		require(t.kind&number != 0, "it cannot have the type %s", t)
		return o.Cast(llvm.BitCast, o.integerOf(t.bits, o.specialized(o.literal(t))), t.ir)
	case "ConstantComposite", "SpecConstantComposite":
		return o.constantComposite()
	case "ConstantNull":
		return o.null(t)
	case "ConstantSampler":
		return o.constantSampler()
	case "Undef":
		return undefined(o)
	case "SpecConstantOp":
		o.Name = spv.Opcodes.Name(o.word())
		require(o.pure[o.Name] != nil, "Op%s is no operation on constants", o.Name)
		require(t.kind&data != 0, "it cannot have the type %s", t)
		return o.translate().ir
	}
	fail("Brood does not take this instruction here")
	return llvm.Value{}
}

// integerOf drops the bits beyond a width.
func (r *reader) integerOf(width int, bits uint64) llvm.Value {
	return r.Resize(r.Int64(int64(bits)), r.Context.Int(width), false)
}

// specialized gives the bits that the host has set for the constant, or else its own.
func (o *op) specialized(own uint64) uint64 {
	if id, hasID := o.decorations[o.Result].number("SpecId"); hasID {
		if bits, isSet := o.Constants[id]; isSet {
			return bits
		}
	}
	return own
}

// constantComposite may be larger than any value of an instruction, since variables begin as such.
func (o *op) constantComposite() llvm.Value {
	t, isConstant := o.out.t, true
	require(t.kind&composite != 0 && len(o.Operands) == t.ir.Len(), "it has %d members, which does not fit %s", len(o.Operands), t)
	members := make([]llvm.Value, len(o.Operands))
	for i, id := range o.Operands {
		member := o.valueOf(id)
		require(member.t.ir == t.member(int64(i)).ir, "member %d has the wrong type, %s", i, member.t)
		members[i], isConstant = member.ir, isConstant && member.ir.IsConstant()
		o.out.nesting = max(o.out.nesting, member.nesting+1)
	}
	if isConstant {
		return t.ir.ConstAggregate(members)
	}
	o.admit(t)
	return o.compose(t.ir, members)
}

func (r *reader) null(t *typ) llvm.Value {
	require(t.kind&data != 0, "it cannot have the type %s", t)
	if t.kind == handle && (t.name == "clk_event_t" || t.name == "reserve_id_t") {
		return r.Cast(llvm.IntToPtr, r.Int64(-1), t.ir)
	}
	return t.ir.Zero()
}

func undefined(o *op) llvm.Value { return o.yields(data).ir.Undefined() }
