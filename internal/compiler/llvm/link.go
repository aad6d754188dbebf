package llvm

/*
#include <stdlib.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>

static void keep_first_error(LLVMDiagnosticInfoRef diagnostic, void *slot) {
	char **message = slot;
	if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError && *message == NULL)
		*message = LLVMGetDiagInfoDescription(diagnostic);
}

static void catch_errors(LLVMContextRef context, char **slot) {
	LLVMContextSetDiagnosticHandler(context, keep_first_error, slot);
}
*/
import "C"

import (
	"errors"
	"unsafe"

	"brood/internal/compiler/llvm/extract"
)

// Catch runs an action and returns its error or else the first that LLVM reported meanwhile.
// Outside of Catch, LLVM ends the process on such a report.
func (c Context) Catch(action func() error) error {
	slot := (**C.char)(C.calloc(1, C.size_t(unsafe.Sizeof(uintptr(0)))))
	defer C.free(unsafe.Pointer(slot))
	outer, outerSlot := C.LLVMContextGetDiagnosticHandler(c.ref), C.LLVMContextGetDiagnosticContext(c.ref)
	defer C.LLVMContextSetDiagnosticHandler(c.ref, outer, outerSlot)
	C.catch_errors(c.ref, slot)
	err := action()
	if *slot == nil {
		return err
	}
	if reported := errors.New(takeMessage(*slot)); err == nil {
		return reported
	}
	return err
}

// ParseLazily reads bitcode but leaves each function's body until Link or Extract wants it.
func (c Context) ParseLazily(bitcode []byte) (Module, error) {
	buffer := C.LLVMCreateMemoryBufferWithMemoryRangeCopy(
		(*C.char)(unsafe.Pointer(unsafe.SliceData(bitcode))), C.size_t(len(bitcode)), unnamed)
	var module Module
	err := c.Catch(func() error {
		C.LLVMGetBitcodeModuleInContext2(c.ref, buffer, &module.ref)
		return nil
	})
	return module, err
}

// Link moves another module into m and frees it. Of its link-once globals, only those that m
// needs are moved.
func (m Module) Link(other Module) error {
	return m.Context().Catch(func() error {
		C.LLVMLinkModules2(m.ref, other.ref)
		return nil
	})
}

// Bitcode serialises the module.
func (m Module) Bitcode() []byte { return takeBuffer(C.LLVMWriteBitcodeToMemoryBuffer(m.ref)) }

// Triple names the module's target.
func (m Module) Triple() string { return C.GoString(C.LLVMGetTarget(m.ref)) }

// CopyTarget gives a module the triple and data layout of another.
func (m Module) CopyTarget(other Module) {
	C.LLVMSetTarget(m.ref, C.LLVMGetTarget(other.ref))
	C.LLVMSetDataLayout(m.ref, C.LLVMGetDataLayoutStr(other.ref))
}

// Dispose frees the module before its context does.
func (m Module) Dispose() { C.LLVMDisposeModule(m.ref) }

// Extract copies some globals, with all that they refer to, into a new module.
// Address space i becomes spaces[i], and those beyond the list stay.
func (m Module) Extract(roots []Value, spaces []uint32) Module {
	pointers := make([]unsafe.Pointer, len(roots))
	for i, root := range roots {
		pointers[i] = unsafe.Pointer(root.ref)
	}
	return Module{C.LLVMModuleRef(extract.Module(unsafe.Pointer(m.ref), pointers, spaces))}
}
