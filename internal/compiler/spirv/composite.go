package spirv

import (
	"math"

	"brood/internal/compiler/llvm"
)

var composites = handlers{
	"CompositeConstruct": construct,
	"CompositeExtract": func(o *op) llvm.Value {
		part := o.one(composite)
		for o.hasMore() {
			part, _ = o.member(part)
		}
		return part.ir
	},
	"CompositeInsert": func(o *op) llvm.Value { return o.insert(o.value(), o.one(composite)) },
	"VectorExtractDynamic": func(o *op) llvm.Value {
		return o.ExtractElement(o.one(vector).ir, o.one(integer).ir)
	},
	"VectorInsertDynamic": func(o *op) llvm.Value {
		whole := o.one(vector)
		return o.InsertElement(whole.ir, o.like(whole.t.element), o.one(integer).ir)
	},
	"VectorShuffle": shuffle,
	"CopyObject": func(o *op) llvm.Value {
		source := o.value()
		o.out.access, o.out.sampler = source.access, source.sampler
		return source.ir
	},
	"CopyLogical": func(o *op) llvm.Value { return o.copyLogically(o.value(), o.out.t) },
}

// compose makes a composite of members that have the right types.
func (r *reader) compose(t llvm.Type, members []llvm.Value) llvm.Value {
	constants := make([]llvm.Value, len(members)) // all at once, as each insertion would copy them
	for i, member := range members {
		constants[i] = pick(member.IsConstant(), member, member.Type().Poison())
	}
	whole := t.ConstAggregate(constants)
	for i, member := range members {
		if !member.IsConstant() {
			whole = r.With(whole, member, i)
		}
	}
	return whole
}

func (r *reader) mapComponents(t llvm.Type, component func(i int) llvm.Value) llvm.Value {
	members := make([]llvm.Value, t.Len())
	for i := range members {
		members[i] = component(i)
	}
	return r.compose(t, members)
}

// components takes a vector apart. A scalar is its only component.
func (r *reader) components(x llvm.Value) []llvm.Value {
	if x.Type().Kind() != llvm.VectorKind {
		return []llvm.Value{x}
	}
	parts := make([]llvm.Value, x.Type().Len())
	for i := range parts {
		parts[i] = r.Extract(x, i)
	}
	return parts
}

// fold combines the components in order.
func (r *reader) fold(opcode llvm.Opcode, x llvm.Value) llvm.Value {
	parts := r.components(x)
	for _, part := range parts[1:] {
		parts[0] = r.Binary(opcode, parts[0], part)
	}
	return parts[0]
}

// withLength cuts a scalar or a vector, or pads it with zeros. A length of 1 gives a scalar.
func (r *reader) withLength(x llvm.Value, length int) llvm.Value {
	if max(x.Type().Len(), 1) == length {
		return x
	}
	parts := r.components(x)
	if length == 1 {
		return parts[0]
	}
	for len(parts) < length {
		parts = append(parts, parts[0].Type().Zero())
	}
	return r.compose(parts[0].Type().Vector(length), parts[:length])
}

func construct(o *op) llvm.Value {
	t := o.out.t
	require(t.kind&composite != 0, "its result is no composite")
	var members []llvm.Value
	for o.hasMore() {
		if t.kind != vector {
			members = append(members, o.like(t.member(int64(len(members)))))
			continue
		}
		part := o.value()
		require(part.t.scalar().ir == t.element.ir && len(members) < t.ir.Len(), "%s cannot be a part of it", part.t)
		members = append(members, o.components(part.ir)...)
	}
	require(len(members) == t.ir.Len(), "it has %d members, which does not fit %s", len(members), t)
	return o.compose(t.ir, members)
}

// member extracts the one that the next operand names.
func (o *op) member(whole value) (part value, index int) {
	index = int(o.word())
	part.t = whole.t.member(int64(index))
	part.ir = o.Extract(whole.ir, index)
	return part, index
}

func (o *op) insert(object, whole value) llvm.Value {
	if !o.hasMore() {
		require(object.t.ir == whole.t.ir, "the object has the type %s, and not %s", object.t, whole.t)
		return object.ir
	}
	part, index := o.member(whole)
	result := o.With(whole.ir, o.insert(object, part), index)
	if part.ir.IsInstruction() && !part.ir.HasUsers() {
		part.ir.Erase()
	}
	return result
}

func shuffle(o *op) llvm.Value {
	x, y := o.one(vector), o.one(vector)
	require(x.t.element.ir == y.t.element.ir, "%s and %s differ in their components", x.t, y.t)
	require(o.out.t.kind == vector && len(o.Operands) == o.out.t.ir.Len(), "its result type does not fit its operands")
	first, second := x.t.ir.Len(), y.t.ir.Len()
	length := max(first, second) // LLVM wants two of one length
	var mask []int
	for _, index := range o.rest() {
		switch {
		case index == math.MaxUint32:
			mask = append(mask, -1)
		case int(index) < first:
			mask = append(mask, int(index))
		default:
			require(int(index) < first+second, "its operands have no component %d", index)
			mask = append(mask, int(index)-first+length)
		}
	}
	return o.Shuffle(o.withLength(x.ir, length), o.withLength(y.ir, length), mask)
}

// copyLogically has work to do only where one struct is packed and the other is not.
func (r *reader) copyLogically(source value, t *typ) llvm.Value {
	if source.t.ir == t.ir {
		return source.ir
	}
	require(t.kind&(array|structure) != 0 && t.kind == source.t.kind && t.ir.Len() == source.t.ir.Len(), "%s and %s do not match", source.t, t)
	r.spend(int64(t.ir.Len()))
	return r.mapComponents(t.ir, func(i int) llvm.Value {
		return r.copyLogically(value{ir: r.Extract(source.ir, i), t: source.t.member(int64(i))}, t.member(int64(i)))
	})
}
