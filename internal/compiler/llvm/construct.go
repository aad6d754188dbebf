package llvm

/*
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
*/
import "C"

import "unsafe"

// This file has what only a front end needs.

// The predicates of FCmp. An ordered one is false for NaN, and an unordered one true.
const (
	OrderedEQ   Predicate = C.LLVMRealOEQ
	OrderedNE   Predicate = C.LLVMRealONE
	OrderedLT   Predicate = C.LLVMRealOLT
	OrderedLE   Predicate = C.LLVMRealOLE
	OrderedGT   Predicate = C.LLVMRealOGT
	OrderedGE   Predicate = C.LLVMRealOGE
	Ordered     Predicate = C.LLVMRealORD
	UnorderedEQ Predicate = C.LLVMRealUEQ
	UnorderedNE Predicate = C.LLVMRealUNE
	UnorderedLT Predicate = C.LLVMRealULT
	UnorderedLE Predicate = C.LLVMRealULE
	UnorderedGT Predicate = C.LLVMRealUGT
	UnorderedGE Predicate = C.LLVMRealUGE
	Unordered   Predicate = C.LLVMRealUNO
)

// The other liberties of FastMath.
const (
	NoNaNs        FastMath = C.LLVMFastMathNoNaNs
	NoInfinities  FastMath = C.LLVMFastMathNoInfs
	NoSignedZeros FastMath = C.LLVMFastMathNoSignedZeros
	Reassociation FastMath = C.LLVMFastMathAllowReassoc
	Approximation FastMath = C.LLVMFastMathApproxFunc
	AllLiberties  FastMath = C.LLVMFastMathAll
)

// Allow adds liberties to a value, if it is a floating-point instruction.
func (v Value) Allow(liberties FastMath) Value {
	if v.IsInstruction() && C.LLVMCanValueUseFastMathFlags(v.ref) != 0 {
		C.LLVMSetFastMathFlags(v.ref, C.LLVMFastMathFlags(liberties))
	}
	return v
}

// SetNoUnsignedWrap gives an instruction the nuw flag, and leaves a constant as it is.
func (v Value) SetNoUnsignedWrap() {
	if v.IsInstruction() {
		C.LLVMSetNUW(v.ref, 1)
	}
}

// PackedStruct returns an unnamed struct type without padding.
func (c Context) PackedStruct(fields ...Type) Type {
	types, count := typeRefs(fields)
	return Type{C.LLVMStructTypeInContext(c.ref, types, count, 1)}
}

// IsInBounds reports whether a getelementptr is poison unless it stays within its object.
func (v Value) IsInBounds() bool { return C.LLVMIsInBounds(v.ref) != 0 }

// IndexInBounds is Index for an address that stays within its object.
func (b Builder) IndexInBounds(source Type, address Value, indices ...Value) Value {
	values, count := valueRefs(indices)
	return Value{C.LLVMBuildInBoundsGEP2(b.ref, source.ref, address.ref, values, count, unnamed)}
}

// CallAs calls a function as if it had a signature.
func (b Builder) CallAs(signature Type, function Value, arguments ...Value) Value {
	values, count := valueRefs(arguments)
	return Value{C.LLVMBuildCall2(b.ref, signature.ref, function.ref, values, count, unnamed)}
}

// MetadataString is the reverse of MetadataText.
func (c Context) MetadataString(text string) Value {
	data, size := view(text)
	return Value{C.LLVMMetadataAsValue(c.ref, C.LLVMMDStringInContext2(c.ref, data, size))}
}

// SetFunctionMetadata sets what FunctionMetadata returns.
func (v Value) SetFunctionMetadata(kind string, operands ...Value) {
	context, nodes := v.Type().Context(), make([]C.LLVMMetadataRef, len(operands))
	for i, operand := range operands {
		nodes[i] = C.LLVMValueAsMetadata(operand.ref)
	}
	C.LLVMGlobalSetMetadata(v.ref, context.metadataKind(kind), C.LLVMMDNodeInContext2(context.ref, unsafe.SliceData(nodes), C.size_t(len(nodes))))
}

// Site is a place within a subprogram. The zero Site is nowhere.
type Site struct{ ref C.LLVMMetadataRef }

// Site returns a line and a column of a subprogram.
func (t LineTable) Site(in Subprogram, at Location, column int) Site {
	scope := C.LLVMDIBuilderCreateLexicalBlockFile(t.ref, in.ref, t.file(at.File), 0)
	return Site{C.LLVMDIBuilderCreateDebugLocation(t.context.ref, C.uint(at.Line), C.uint(column), scope, nil)}
}

// SetSite gives its place to what is built from now on.
func (b Builder) SetSite(site Site) { C.LLVMSetCurrentDebugLocation2(b.ref, site.ref) }
