package spirv

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// access is what a pointer's origin says about the accesses through it.
type access struct{ isVolatile, isInPackedStruct bool }

var addresses = handlers{
	"AccessChain": accessChain(false, false), "InBoundsAccessChain": accessChain(false, true),
	"PtrAccessChain": accessChain(true, false), "InBoundsPtrAccessChain": accessChain(true, true),
	"PtrDiff": func(o *op) llvm.Value {
		require(o.out.t.kind == integer, "its result is no integer")
		x, word := o.one(pointer), o.Context.Int(64)
		bytes := o.Sub(o.Cast(llvm.PtrToInt, x.ir, word), o.Cast(llvm.PtrToInt, o.like(x.t), word))
		return o.Resize(o.Binary(llvm.SDiv, bytes, o.Int64(max(o.sizeOfTarget(x.t), 1))), o.out.t.ir, true)
	},
	"SizeOf": func(o *op) llvm.Value { return o.Int32(o.sizeOfTarget(o.one(pointer).t)) },
}

var memory = handlers{
	"Variable": privateVariable, "Load": load, "Store": store, "CopyMemory": copyMemory, "CopyMemorySized": copyMemory,
	"GenericPtrMemSemantics": func(o *op) llvm.Value {
		flags := o.call("get_fence", o.Context.Int(32), pointerTo(o.pointer(portable.Generic), "", "v"))
		return o.Binary(llvm.Shl, flags, o.Int32(fenceFlagsShift))
	},
}

func (r *reader) sizeOfTarget(t *typ) int64 { return r.module.Layout().Size(t.target().ir) }

// accessChain takes one step at a time, as Clang does, so that the fields of one element share its address.
func accessChain(hasElement, isInBounds bool) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		base := o.one(pointer)
		o.out.access = base.access
		t, place, step := base.t.target(), base.ir, pick(isInBounds, o.IndexInBounds, o.Index)
		if hasElement {
			place = step(t.ir, place, o.Resize(o.one(integer).ir, o.Context.Int(64), true))
		}
		for o.hasMore() {
			index := o.Resize(o.one(integer).ir, o.Context.Int(64), true)
			var member int64
			if t.kind == structure {
				var isConstant bool
				member, isConstant = index.Int()
				require(isConstant, "the index of a struct's member is not constant")
				index, o.out.isInPackedStruct = o.Int32(member), o.out.isInPackedStruct || t.isPacked
			}
			require(t.kind != vector || t.element.kind != boolean, "a vector of Booleans has no address for each: load it whole")
			whole := t
			t, o.out.nesting = t.member(member), o.out.nesting+1
			place = step(whole.ir, place, o.Int64(0), index)
		}
		return place
	}
}

// memoryOperands reads those of an access, if it has any. Without them, a pointer is aligned as its type needs.
func (o *op) memoryOperands(through value, natural int64) (alignment int64, isVolatile bool) {
	const volatile, aligned = 0x1, 0x2
	alignment = pick(through.isInPackedStruct, 1, natural)
	if !o.hasMore() {
		return alignment, through.isVolatile
	}
	mask := o.word()
	if mask&aligned != 0 {
		alignment = checkedAlignment(int64(o.word()))
	}
	for _, withOperand := range []uint32{0x8, 0x10, 0x10000, 0x20000} { // scopes, and lists of aliases
		if mask&withOperand != 0 {
			o.word()
		}
	}
	return alignment, through.isVolatile || mask&volatile != 0
}

func (o *op) qualify(instruction llvm.Value, through value) {
	alignment, isVolatile := o.memoryOperands(through, instruction.Alignment())
	if instruction.SetAlignment(alignment); isVolatile {
		instruction.SetVolatile()
	}
}

// toMemory makes a byte of a Boolean, as in OpenCL C.
func (r *reader) toMemory(x llvm.Value) llvm.Value {
	if x.Type() == r.Context.Int(1) {
		return r.Resize(x, r.Context.Int(8), false)
	}
	return x
}

func load(o *op) llvm.Value {
	t, from := o.yields(data), o.one(pointer)
	loaded := o.Load(pick(t.kind == boolean, o.Context.Int(8), t.ir), from.ir)
	if o.qualify(loaded, from); t.kind == boolean {
		return o.Resize(loaded, t.ir, false)
	}
	return loaded
}

func store(o *op) llvm.Value {
	to := o.one(pointer)
	o.qualify(o.Store(o.toMemory(o.one(data).ir), to.ir), to)
	return llvm.Value{}
}

// copyMemory has one set of memory operands for both pointers, or one for each.
func copyMemory(o *op) llvm.Value {
	to, from := o.one(pointer), o.one(pointer)
	var bytes llvm.Value
	natural := int64(1)
	if o.Name == "CopyMemorySized" {
		bytes = o.unsigned(64)
	} else {
		bytes, natural = o.Int64(o.sizeOfTarget(to.t)), o.module.Layout().Alignment(to.t.target().ir)
	}
	first := o.Operands
	toAlignment, writesVolatile := o.memoryOperands(to, natural)
	if !o.hasMore() {
		o.Operands = first
	}
	fromAlignment, readsVolatile := o.memoryOperands(from, natural)
	call := o.Intrinsic("llvm.memcpy", []llvm.Type{to.t.ir, from.t.ir, bytes.Type()},
		to.ir, from.ir, bytes, o.Context.Int(1).Const(pick[int64](writesVolatile || readsVolatile, 1, 0)))
	call.ParameterAttributes(0).SetInt("align", toAlignment)
	call.ParameterAttributes(1).SetInt("align", fromAlignment)
	return llvm.Value{}
}
