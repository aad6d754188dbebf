package llvm

// #include <llvm-c/Core.h>
import "C"

// Linkage says who can see a global, and how definitions merge.
type Linkage int

// The linkages.
const (
	External    Linkage = C.LLVMExternalLinkage
	Internal    Linkage = C.LLVMInternalLinkage
	Private     Linkage = C.LLVMPrivateLinkage
	LinkOnceODR Linkage = C.LLVMLinkOnceODRLinkage
	// AvailableExternally is the linkage of a copy, for the optimiser alone, of a definition elsewhere.
	AvailableExternally Linkage = C.LLVMAvailableExternallyLinkage
	// WeakODR is the linkage of a definition that gives way to another, and is kept while unused.
	WeakODR Linkage = C.LLVMWeakODRLinkage
)

// Module returns the owner of a global.
func (v Value) Module() Module { return Module{C.LLVMGetGlobalParent(v.ref)} }

// Linkage returns that of a global.
func (v Value) Linkage() Linkage { return Linkage(C.LLVMGetLinkage(v.ref)) }

// SetLinkage changes the linkage of a global.
func (v Value) SetLinkage(linkage Linkage) { C.LLVMSetLinkage(v.ref, C.LLVMLinkage(linkage)) }

// IsDeclaration reports whether a global lacks a body or an initializer.
func (v Value) IsDeclaration() bool { return C.LLVMIsDeclaration(v.ref) != 0 }

// ContentType is the signature of a function, or the type that a global variable holds.
func (v Value) ContentType() Type { return Type{C.LLVMGlobalGetValueType(v.ref)} }

// Section names the section of a global.
func (v Value) Section() string { return C.GoString(C.LLVMGetSection(v.ref)) }

// SetSection names the section of a global.
func (v Value) SetSection(name string) { C.LLVMSetSection(v.ref, cString(name)) }

// IsGlobalVariable reports whether v is a global variable.
func (v Value) IsGlobalVariable() bool { return C.LLVMIsAGlobalVariable(v.ref) != nil }

// Initializer returns the first value of a global variable, or null.
func (v Value) Initializer() Value { return Value{C.LLVMGetInitializer(v.ref)} }

// SetInitializer gives a global variable its first value.
func (v Value) SetInitializer(constant Value) { C.LLVMSetInitializer(v.ref, constant.ref) }

// IsReadOnly reports whether a global variable is never written.
func (v Value) IsReadOnly() bool { return C.LLVMIsGlobalConstant(v.ref) != 0 }

// SetReadOnly marks a global variable as never written.
func (v Value) SetReadOnly(readOnly bool) { C.LLVMSetGlobalConstant(v.ref, boolean(readOnly)) }
