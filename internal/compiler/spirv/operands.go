package spirv

import (
	"maps"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/spv"
)

// value is what an id stands for.
type value struct {
	// ir is null for a deferred value: a global one that is no constant to LLVM, so that each function computes it.
	ir llvm.Value
	t  *typ
	// nesting is the depth of a constant.
	nesting int
	access
	// sampler is that of a sampled image, whose image is ir.
	sampler llvm.Value
}

// op is an instruction that is being read. Its methods take the operands in turn, and check them.
type op struct {
	*reader
	spv.Instruction
	// out is the result, but for its ir.
	out value
}

// handlers build the instructions that their keys name. One without a result returns null.
type handlers map[string]func(*op) llvm.Value

func joined(tables ...handlers) handlers {
	all := handlers{}
	for _, table := range tables {
		maps.Copy(all, table)
	}
	return all
}

var (
	// pure has the instructions that OpSpecConstantOp may name.
	pure         = joined(arithmetic, comparisons, conversions, composites, addresses)
	instructions = joined(pure, control, memory, atomics, groups, images, pipes, enqueues, extended)
)

func (r *reader) begin(in spv.Instruction) *op {
	r.current = in
	o := &op{reader: r, Instruction: in}
	if in.Type != 0 {
		o.out.t = r.typeOf(in.Type)
	} else {
		o.out.t = &typ{kind: void, ir: r.Context.Void()}
	}
	return o
}

// translate builds the instruction at the builder's position.
func (o *op) translate() value {
	handler, isKnown := o.handlers[o.Name]
	require(isKnown, "Brood does not take this instruction here")
	o.admit(o.out.t)
	if o.out.ir = handler(o); o.out.t.kind != void {
		require(!o.out.ir.IsNil() && o.out.ir.Type() == o.out.t.ir, "its result type does not fit its operands")
	}
	return o.out
}

// admit pays for an instruction's value of some type.
func (r *reader) admit(t *typ) {
	require(t.scalars <= maxValueScalars, "it has a value of %d scalars, and the limit is %d: copy memory instead", t.scalars, maxValueScalars)
	r.spend(1 + t.scalars/16) // as much as the longest vector of OpenCL C is nothing special
}

func (o *op) hasMore() bool { return len(o.Operands) > 0 }

func (o *op) word() uint32 {
	require(o.hasMore(), "it lacks an operand")
	word := o.Operands[0]
	o.Operands = o.Operands[1:]
	return word
}

func (o *op) rest() []uint32 {
	rest := o.Operands
	o.Operands = nil
	return rest
}

// literal reads a number that is as wide as a scalar type.
func (o *op) literal(t *typ) uint64 {
	bits := uint64(o.word())
	if t.bits > 32 {
		bits |= uint64(o.word()) << 32
	}
	return bits
}

func (o *op) text() string {
	var text []byte
	for {
		for word, i := o.word(), 0; i < 4; word, i = word>>8, i+1 {
			if byte(word) == 0 {
				return string(text)
			}
			text = append(text, byte(word))
		}
	}
}

func (o *op) value() value {
	v := o.valueOf(o.word())
	o.admit(v.t)
	o.out.nesting = max(o.out.nesting, v.nesting+1)
	return v
}

// of takes a scalar or a vector of one of some kinds.
func (o *op) of(kinds kind) value {
	v := o.value()
	require(v.t.scalar().kind&kinds != 0, "an operand has the wrong type, %s", v.t)
	return v
}

// one takes an operand that is itself of one of some kinds.
func (o *op) one(kinds kind) value {
	v := o.value()
	require(v.t.kind&kinds != 0, "an operand has the wrong type, %s", v.t)
	return v
}

func (o *op) like(t *typ) llvm.Value {
	v := o.value()
	require(v.t.ir == t.ir, "an operand has the type %s, and not %s", v.t, t)
	return v.ir
}

// unsigned takes a scalar integer or Boolean, and gives it a width.
func (o *op) unsigned(bits int) llvm.Value {
	return o.Resize(o.one(integer|boolean).ir, o.Context.Int(bits), false)
}

// pointer takes one, and converts it to an address space.
func (o *op) pointer(space int) llvm.Value { return o.inSpace(o.one(pointer).ir, space) }

// yields returns the result's type, which must be a scalar or a vector of one of some kinds.
func (o *op) yields(kinds kind) *typ {
	require(o.out.t.scalar().kind&kinds != 0, "its result has the wrong type, %s", o.out.t)
	return o.out.t
}

func (o *op) is(decoration string) bool { return o.decorations[o.Result].has(decoration) }

// valueOf finds an id's value in the function being read.
func (r *reader) valueOf(id spv.ID) value {
	if v, isLocal := r.locals[id]; isLocal {
		return v
	}
	v, isGlobal := r.globals[id]
	require(isGlobal, "%%%d is not a value that is defined here", id)
	if v.ir.IsNil() {
		r.inPrologue(func() { v.ir = r.computeDeferred(r.begin(r.definition(id))) })
		r.locals[id] = v
	}
	return v
}

// constant returns an id's integer, extended by its sign.
func (r *reader) constant(id spv.ID) int64 {
	number, isConstant := r.valueOf(id).ir.Int()
	require(isConstant, "%%%d is not a constant integer", id)
	return number
}
