package llvm

// #include <llvm-c/Core.h>
import "C"

import "unsafe"

// SetFlagMetadata attaches an empty node, such as invariant.load, to an instruction.
func (v Value) SetFlagMetadata(kind string) {
	context := v.Type().Context()
	node := C.LLVMMetadataAsValue(context.ref, C.LLVMMDNodeInContext2(context.ref, nil, 0))
	C.LLVMSetMetadata(v.ref, context.metadataKind(kind), node)
}

// AliasScopes is a list of scopes of one domain, for an access's alias.scope or noalias.
func (c Context) AliasScopes(domain string, scopes ...string) Value {
	node := func(operands ...C.LLVMMetadataRef) C.LLVMMetadataRef {
		return C.LLVMMDNodeInContext2(c.ref, unsafe.SliceData(operands), C.size_t(len(operands)))
	}
	text := func(name string) C.LLVMMetadataRef {
		data, size := view(name)
		return C.LLVMMDStringInContext2(c.ref, data, size)
	}
	var list []C.LLVMMetadataRef
	for _, scope := range scopes {
		list = append(list, node(text(scope), node(text(domain))))
	}
	return Value{C.LLVMMetadataAsValue(c.ref, node(list...))}
}

// SetMetadata gives an instruction a node of a kind.
func (v Value) SetMetadata(kind string, node Value) {
	C.LLVMSetMetadata(v.ref, v.Type().Context().metadataKind(kind), node.ref)
}

// AllowError lets the result of an instruction or a call be off by some ulps.
func (v Value) AllowError(ulps float64) {
	v.setNumber("fpmath", Value{C.LLVMConstReal(v.Type().Context().Float().ref, C.double(ulps))})
}

// PromiseTarget says of a load that the pointer which it gives leads to some aligned bytes that can always be read.
func (v Value) PromiseTarget(bytes, alignment int64) {
	word := v.Type().Context().Int(64)
	v.setNumber("dereferenceable", word.Const(bytes))
	v.setNumber("align", word.Const(alignment))
	v.SetFlagMetadata("noundef")
}

// SetNonTemporal says of a store that its data need not stay in the caches.
func (v Value) SetNonTemporal() { v.setNumber("nontemporal", v.Type().Context().Int(32).Const(1)) }

func (v Value) setNumber(kind string, number Value) {
	context, operand := v.Type().Context(), C.LLVMValueAsMetadata(number.ref)
	C.LLVMSetMetadata(v.ref, context.metadataKind(kind), C.LLVMMetadataAsValue(context.ref, C.LLVMMDNodeInContext2(context.ref, &operand, 1)))
}

// HasMetadata reports whether an instruction has a node of a kind.
func (v Value) HasMetadata(kind string) bool {
	return C.LLVMGetMetadata(v.ref, v.Type().Context().metadataKind(kind)) != nil
}

// DropMetadata removes a node of a kind from an instruction.
func (v Value) DropMetadata(kind string) {
	C.LLVMSetMetadata(v.ref, v.Type().Context().metadataKind(kind), nil)
}

// DropAliasScopes forgets what an access was known not to overlap.
func (v Value) DropAliasScopes() {
	v.DropMetadata("alias.scope")
	v.DropMetadata("noalias")
}

func (c Context) metadataKind(kind string) C.uint {
	data, size := view(kind)
	return C.LLVMGetMDKindIDInContext(c.ref, data, C.uint(size))
}

// FunctionMetadata returns the operands of a function's node of a kind, or nil without one.
func (v Value) FunctionMetadata(kind string) []Value {
	context := v.Type().Context()
	var count C.size_t
	entries := C.LLVMGlobalCopyAllMetadata(v.ref, &count)
	defer C.LLVMDisposeValueMetadataEntries(entries)
	for i := range C.uint(count) {
		if C.LLVMValueMetadataEntriesGetKind(entries, i) == context.metadataKind(kind) {
			return Value{C.LLVMMetadataAsValue(context.ref, C.LLVMValueMetadataEntriesGetMetadata(entries, i))}.nodeOperands()
		}
	}
	return nil
}

// CopyMetadata gives a function all the nodes of another.
func (v Value) CopyMetadata(from Value) {
	var count C.size_t
	entries := C.LLVMGlobalCopyAllMetadata(from.ref, &count)
	defer C.LLVMDisposeValueMetadataEntries(entries)
	for i := range C.uint(count) {
		C.LLVMGlobalSetMetadata(v.ref, C.LLVMValueMetadataEntriesGetKind(entries, i), C.LLVMValueMetadataEntriesGetMetadata(entries, i))
	}
}

func (v Value) nodeOperands() []Value {
	operands := make([]Value, C.LLVMGetMDNodeNumOperands(v.ref))
	if len(operands) > 0 {
		C.LLVMGetMDNodeOperands(v.ref, (*C.LLVMValueRef)(unsafe.Pointer(&operands[0])))
	}
	return operands
}

// MetadataText returns the text of a metadata string.
func (v Value) MetadataText() string {
	var size C.uint
	data := C.LLVMGetMDString(v.ref, &size)
	return C.GoStringN(data, C.int(size))
}

// HasWeights reports whether a branch says how likely each of its sides is, as after __builtin_expect.
func (v Value) HasWeights() bool { return v.HasMetadata("prof") }

// CopyWeights gives a branch the weights of another, if that has any.
func (v Value) CopyWeights(from Value) {
	v.SetMetadata("prof", Value{C.LLVMGetMetadata(from.ref, from.Type().Context().metadataKind("prof"))})
}

// IsUnlikelyToTake reports whether a two-way branch has the smaller of two weights for a successor.
func (v Value) IsUnlikelyToTake(successor Block) bool {
	if v.Condition().IsNil() || !v.HasWeights() {
		return false
	}
	operands := Value{C.LLVMGetMetadata(v.ref, v.Type().Context().metadataKind("prof"))}.nodeOperands()
	first, _ := operands[len(operands)-2].Int() // the weights follow one or two words
	second, _ := operands[len(operands)-1].Int()
	return first != second && (uint32(first) < uint32(second)) == (v.Block().Successors()[0] == successor)
}
