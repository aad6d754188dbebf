package llvm

// #include <llvm-c/Core.h>
import "C"

const (
	// AvailableExternally is the linkage of a copy, for the optimiser alone, of a definition elsewhere.
	AvailableExternally Linkage = C.LLVMAvailableExternallyLinkage
	// WeakODR is the linkage of a definition that gives way to another, and is kept while unused.
	WeakODR Linkage = C.LLVMWeakODRLinkage
)

// Linkage returns that of a global.
func (v Value) Linkage() Linkage { return Linkage(C.LLVMGetLinkage(v.ref)) }

// AddGlobalIn adds a global variable without an initializer to an address space.
func (m Module) AddGlobalIn(space int, name string, content Type) Value {
	return Value{C.LLVMAddGlobalInAddressSpace(m.ref, content.ref, cString(name), C.uint(space))}
}

// IsGlobalVariable reports whether v is a global variable.
func (v Value) IsGlobalVariable() bool { return C.LLVMIsAGlobalVariable(v.ref) != nil }

// Initializer returns the first value of a global variable, or null.
func (v Value) Initializer() Value { return Value{C.LLVMGetInitializer(v.ref)} }

// IsReadOnly reports whether a global variable is never written.
func (v Value) IsReadOnly() bool { return C.LLVMIsGlobalConstant(v.ref) != 0 }

// SetSection names the section of a global.
func (v Value) SetSection(name string) { C.LLVMSetSection(v.ref, cString(name)) }

// AddressSpace is that of a pointer type.
func (t Type) AddressSpace() int { return int(C.LLVMGetPointerAddressSpace(t.ref)) }

// ConstArray returns an array of constants of type t.
func (t Type) ConstArray(elements []Value) Value {
	values, count := valueRefs(elements)
	return Value{C.LLVMConstArray2(t.ref, values, C.uint64_t(count))}
}
