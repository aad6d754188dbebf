package llvm

/*
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
*/
import "C"

import (
	"errors"
	"iter"
)

// Context owns types, constants and modules. One goroutine at a time may use it.
type Context struct{ ref C.LLVMContextRef }

// NewContext returns an empty context.
func NewContext() Context { return Context{C.LLVMContextCreate()} }

// Dispose frees the context and all that it owns.
func (c Context) Dispose() {
	verifying.Delete(c)
	C.LLVMContextDispose(c.ref)
}

// Parse reads a module from IR text or bitcode.
func (c Context) Parse(ir []byte) (Module, error) {
	data, size := view(string(ir))
	buffer := C.LLVMCreateMemoryBufferWithMemoryRangeCopy(data, size, unnamed)
	defer C.LLVMDisposeMemoryBuffer(buffer)
	var module Module
	var message *C.char
	if C.LLVMParseIRInContext2(c.ref, buffer, &module.ref, &message) != 0 {
		return Module{}, errors.New(takeMessage(message))
	}
	return module, nil
}

// Module is a unit of IR.
type Module struct{ ref C.LLVMModuleRef }

// Context returns the module's owner.
func (m Module) Context() Context { return Context{C.LLVMGetModuleContext(m.ref)} }

// String prints the module as IR text.
func (m Module) String() string { return takeMessage(C.LLVMPrintModuleToString(m.ref)) }

// Verify reports what is malformed in the module.
func (m Module) Verify() error {
	var message *C.char
	broken := C.LLVMVerifyModule(m.ref, C.LLVMReturnStatusAction, &message) != 0
	if text := takeMessage(message); broken {
		return errors.New(text)
	}
	return nil
}

// Function finds a function by name, or returns null.
func (m Module) Function(name string) Value {
	data, size := view(name)
	return Value{C.LLVMGetNamedFunctionWithLength(m.ref, data, size)}
}

// AddFunction adds a function without a body.
func (m Module) AddFunction(name string, signature Type) Value {
	return Value{C.LLVMAddFunction(m.ref, cString(name), signature.ref)}
}

// Declare returns the function of that name, which it adds if need be.
func (m Module) Declare(name string, signature Type) Value {
	if function := m.Function(name); !function.IsNil() {
		return function
	}
	return m.AddFunction(name, signature)
}

// Intrinsic declares an LLVM intrinsic for the given overloaded types.
func (m Module) Intrinsic(name string, overloads ...Type) Value {
	types, count := typeRefs(overloads)
	return Value{C.LLVMGetIntrinsicDeclaration(m.ref, C.LLVMLookupIntrinsicID(view(name)), types, C.size_t(count))}
}

// AddGlobal adds a global variable without an initializer.
func (m Module) AddGlobal(name string, content Type) Value {
	return Value{C.LLVMAddGlobal(m.ref, content.ref, cString(name))}
}

// AddGlobalIn adds a global variable without an initializer to an address space.
func (m Module) AddGlobalIn(space int, name string, content Type) Value {
	return Value{C.LLVMAddGlobalInAddressSpace(m.ref, content.ref, cString(name), C.uint(space))}
}

// Functions yields each function. The one yielded may be erased.
func (m Module) Functions() iter.Seq[Value] {
	return walk(Value{C.LLVMGetFirstFunction(m.ref)}, func(v Value) Value { return Value{C.LLVMGetNextFunction(v.ref)} })
}

// Globals yields each global variable. The one yielded may be erased.
func (m Module) Globals() iter.Seq[Value] {
	return walk(Value{C.LLVMGetFirstGlobal(m.ref)}, func(v Value) Value { return Value{C.LLVMGetNextGlobal(v.ref)} })
}

// walk follows a linked list, reading each link before it yields the element.
func walk[T comparable](first T, next func(T) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		var end T
		for element := first; element != end; {
			following := next(element)
			if !yield(element) {
				return
			}
			element = following
		}
	}
}
