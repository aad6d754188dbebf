package spirv

import (
	"fmt"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/spv"
)

// kind classifies a type. Several make a set.
type kind uint16

const (
	void kind = 1 << iota
	boolean
	integer
	floating
	vector
	array
	structure
	pointer
	signature
	image
	sampledImage
	// handle is any other opaque type.
	handle

	number    = integer | floating
	composite = vector | array | structure
	// address has the kinds that are pointers to LLVM.
	address = pointer | image | handle
	data    = boolean | number | composite | address
)

// typ is a type of SPIR-V, which says more than LLVM's.
type typ struct {
	kind kind
	ir   llvm.Type
	// name is OpenCL C's for an image, a handle or a struct.
	name string
	bits int
	// element is what a vector or an array holds, what a pointer points to, or what a function returns.
	element *typ
	// members are those of a struct, or the parameters of a function.
	members  []*typ
	isPacked bool
	// access is the qualifier of an image or a pipe.
	access   uint32
	geometry geometry

	nesting, parts int
	scalars        int64
}

var spaces = map[string]int{
	"Function": portable.Private, "Input": portable.Private, "CrossWorkgroup": portable.Global, "UniformConstant": portable.Constant,
	"Workgroup": portable.Local, "Generic": portable.Generic, "DeviceOnlyALTERA": portable.Global, "HostOnlyALTERA": portable.Global,
}

var handles = map[string]struct {
	name  string
	space int
}{
	"TypeSampler": {"sampler_t", portable.Constant}, "TypeEvent": {"event_t", portable.Private}, "TypeDeviceEvent": {"clk_event_t", portable.Global},
	"TypeReserveId": {"reserve_id_t", portable.Global}, "TypeQueue": {"queue_t", portable.Global}, "TypePipe": {"pipe", portable.Global},
}

func (r *reader) typeOf(id spv.ID) *typ {
	t := r.types[id]
	require(t != nil, "%%%d is not a type", id)
	return t
}

func (o *op) typ(kinds kind) *typ {
	t := o.typeOf(o.word())
	require(t.kind&kinds != 0, "it cannot be made of %s", t)
	return t
}

func (o *op) space() int {
	name := spv.StorageClass.Name(o.word())
	space, isKnown := spaces[name]
	require(isKnown, "OpenCL has no storage class %s", name)
	return space
}

func (o *op) declareType() {
	if o.Name == "TypeForwardPointer" {
		id, t := o.word(), &typ{kind: pointer, ir: o.Context.Pointer(o.space()), parts: 1, scalars: 1}
		if o.definition(id, "TypePointer"); o.types[id] == nil {
			o.types[id] = t
		}
		return
	}
	t := &typ{parts: 1, scalars: 1}
	o.describeType(t)
	require(t.nesting <= maxNesting, "it is nested more than %d deep", maxNesting)
	require(t.parts <= maxTypeParts, "it has more than %d parts", maxTypeParts)
	if t.kind&composite != 0 {
		require(o.module.Layout().Size(t.ir) <= maxTypeBytes, "it has more than %d bytes", int64(maxTypeBytes))
	}
	if forward := o.types[o.Result]; forward != nil {
		require(forward.ir == t.ir, "it was announced with another storage class")
		*forward = *t
	} else {
		o.types[o.Result] = t
	}
}

func (o *op) describeType(t *typ) {
	switch o.Name {
	case "TypeVoid":
		t.kind, t.ir = void, o.Context.Void()
	case "TypeBool":
		t.kind, t.bits, t.ir = boolean, 1, o.Context.Int(1)
	case "TypeInt":
		t.kind, t.bits = integer, int(o.word())
		require(t.bits > 1 && t.bits <= 64, "Brood has no integers of %d bits", t.bits)
		t.ir = o.Context.Int(t.bits)
	case "TypeFloat":
		t.kind, t.bits = floating, int(o.word())
		t.ir = map[int]llvm.Type{16: o.Context.Half(), 32: o.Context.Float(), 64: o.Context.Double()}[t.bits]
		require(!t.ir.IsNil() && !o.hasMore(), "Brood has only half, float and double")
	case "TypeVector":
		element, length := o.typ(boolean|number), int(o.word())
		require(length > 1 && length <= maxVectorLength, "it has %d components, and a vector has 2 to %d", length, maxVectorLength)
		t.kind, t.element, t.ir, t.scalars = vector, element, element.ir.Vector(length), int64(length)
	case "TypeArray":
		o.describeArray(t)
	case "TypeStruct":
		o.describeStruct(t)
	case "TypeOpaque":
		t.kind, t.name, t.ir = structure, o.text(), o.Context.Struct()
	case "TypePointer":
		t.kind, t.ir, t.element = pointer, o.Context.Pointer(o.space()), o.typ(data|void)
	case "TypeFunction":
		t.kind, t.element = signature, o.typ(data|void)
		parameters := o.describeMembers(t)
		t.ir = llvm.FunctionType(t.element.ir, parameters...)
	case "TypeImage":
		o.describeImage(t)
	case "TypeSampledImage":
		t.kind, t.element = sampledImage, o.typ(image)
		t.ir = t.element.ir
	default:
		described, isKnown := handles[o.Name]
		require(isKnown, "Brood does not take this type")
		if t.kind, t.name, t.ir = handle, described.name, o.Context.Pointer(described.space); o.Name == "TypePipe" {
			t.access = o.accessQualifier()
		}
	}
}

func (o *op) describeArray(t *typ) {
	element, count := o.typ(data), o.one(integer)
	length, isConstant := o.Resize(count.ir, o.Context.Int(64), false).Int()
	require(isConstant && length > 0, "its length is not a positive constant")
	require(length <= maxTypeBytes/max(o.module.Layout().Size(element.ir), element.scalars), "it has more than %d bytes", int64(maxTypeBytes))
	t.kind, t.element, t.ir = array, element, element.ir.Array(int(length))
	t.nesting, t.parts, t.scalars = element.nesting+1, element.parts+1, element.scalars*length
}

func (o *op) describeStruct(t *typ) {
	t.kind, t.name, t.isPacked = structure, o.names[o.Result], o.is("CPacked")
	if members := o.describeMembers(t); t.isPacked {
		t.ir = o.Context.PackedStruct(members...)
	} else {
		t.ir = o.Context.Struct(members...)
	}
}

func (o *op) describeMembers(t *typ) (members []llvm.Type) {
	for o.hasMore() {
		member := o.typ(data)
		t.members, members = append(t.members, member), append(members, member.ir)
		t.nesting, t.parts, t.scalars = max(t.nesting, member.nesting+1), t.parts+member.parts, t.scalars+member.scalars
	}
	return members
}

// scalar is the type of a vector's components, or else the type itself.
func (t *typ) scalar() *typ {
	if t.kind == vector {
		return t.element
	}
	return t
}

func (t *typ) member(index int64) *typ {
	require(t.kind&composite != 0 && index >= 0 && index < int64(t.ir.Len()), "%s has no member %d", t, index)
	if t.kind == structure {
		return t.members[index]
	}
	return t.element
}

// target is what a pointer points to, which must have a size.
func (t *typ) target() *typ {
	require(t.kind == pointer && t.element != nil && t.element.kind&data != 0, "%s does not point to data", t)
	return t.element
}

var integerNames = map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}

// String spells a type as OpenCL C would, were all integers signed.
func (t *typ) String() string {
	switch {
	case t.kind == boolean:
		return "bool"
	case t.kind == integer && integerNames[t.bits] != "":
		return integerNames[t.bits]
	case t.kind == vector:
		return fmt.Sprintf("%s%d", t.element, t.ir.Len())
	case t.kind == array:
		return fmt.Sprintf("%s[%d]", t.element, t.ir.Len())
	case t.kind == structure:
		return strings.TrimSpace("struct " + strings.TrimPrefix(t.name, "struct."))
	case t.kind == pointer && t.element != nil && t.element.kind&(pointer|array) == 0: // either could lead back here
		return t.element.String() + "*"
	case t.kind == pointer:
		return "void*"
	case t.kind == signature:
		return "a function"
	case t.kind == sampledImage:
		return "a sampled image"
	case t.name != "":
		return t.name
	default:
		return t.ir.String()
	}
}
