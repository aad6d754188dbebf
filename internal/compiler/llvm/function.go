package llvm

// #include <llvm-c/Core.h>
import "C"

import "unsafe"

// UseCConvention gives a function or a call the C calling convention.
func (v Value) UseCConvention() {
	if v.IsFunction() {
		C.LLVMSetFunctionCallConv(v.ref, C.LLVMCCallConv)
	} else {
		C.LLVMSetInstructionCallConv(v.ref, C.LLVMCCallConv)
	}
}

// CalledSignature is the signature that a call assumes, which need not be its callee's.
func (v Value) CalledSignature() Type { return Type{C.LLVMGetCalledFunctionType(v.ref)} }

// TakeBody moves all blocks of another function to the end of v.
func (v Value) TakeBody(from Value) {
	for block := range from.Blocks() {
		C.LLVMRemoveBasicBlockFromParent(block.ref)
		C.LLVMAppendExistingBasicBlock(v.ref, block.ref)
	}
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

// SetType adds a built-in attribute with a type, such as byval.
func (a Attributes) SetType(name string, t Type) {
	a.add(C.LLVMCreateTypeAttribute(t.Context().ref, attributeKind(name), t.ref))
}

// RemoveTexts drops string attributes from a function.
func (a Attributes) RemoveTexts(keys ...string) {
	for _, key := range keys {
		data, size := view(key)
		C.LLVMRemoveStringAttributeAtIndex(a.owner.ref, a.index, data, C.uint(size))
	}
}
