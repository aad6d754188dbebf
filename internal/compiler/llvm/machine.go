package llvm

/*
#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
*/
import "C"

import (
	"errors"
	"sync"
	"unsafe"
)

// TargetMachine generates code for one kind of processor.
type TargetMachine struct{ ref C.LLVMTargetMachineRef }

var registerTargets = sync.OnceFunc(func() {
	C.LLVMInitializeX86TargetInfo()
	C.LLVMInitializeX86Target()
	C.LLVMInitializeX86TargetMC()
	C.LLVMInitializeX86AsmPrinter()
	C.LLVMInitializeAArch64TargetInfo()
	C.LLVMInitializeAArch64Target()
	C.LLVMInitializeAArch64TargetMC()
	C.LLVMInitializeAArch64AsmPrinter()
	C.LLVMInitializeNVPTXTargetInfo()
	C.LLVMInitializeNVPTXTarget()
	C.LLVMInitializeNVPTXTargetMC()
	C.LLVMInitializeNVPTXAsmPrinter()
})

// LLVM 22's loop-load-elim forwards a store past a narrower one that changes part of it (llvm-project issue 224832).
// The default pipelines have that pass, and only an option of the whole process takes it out.
func init() {
	arguments := [...]*C.char{C.CString("brood-compile"), C.CString("-opt-disable=loop-load-elim")}
	C.LLVMParseCommandLineOptions(C.int(len(arguments)), &arguments[0], nil)
}

// Effort is how much time a code generator spends.
type Effort int

// The efforts. Both lesser ones select instructions one by one. The least also keeps values on the stack between blocks.
const (
	FullEffort   Effort = C.LLVMCodeGenLevelDefault
	LittleEffort Effort = C.LLVMCodeGenLevelLess
	LeastEffort  Effort = C.LLVMCodeGenLevelNone
)

// NewTargetMachine returns a generator of position-independent code. The features are LLVM's list,
// such as "+avx2,+fma".
func NewTargetMachine(triple, cpu, features string) (TargetMachine, error) {
	return NewTargetMachineWith(FullEffort, triple, cpu, features)
}

// NewTargetMachineWith is NewTargetMachine for any effort.
func NewTargetMachineWith(effort Effort, triple, cpu, features string) (TargetMachine, error) {
	registerTargets()
	var target C.LLVMTargetRef
	var message *C.char
	if C.LLVMGetTargetFromTriple(cString(triple), &target, &message) != 0 {
		return TargetMachine{}, errors.New(takeMessage(message))
	}
	machine := C.LLVMCreateTargetMachine(target, cString(triple), cString(cpu), cString(features),
		C.LLVMCodeGenOptLevel(effort), C.LLVMRelocPIC, C.LLVMCodeModelSmall)
	C.LLVMSetTargetMachineFastISel(machine, boolean(effort != FullEffort))
	C.LLVMSetTargetMachineGlobalISel(machine, 0) // which AArch64 would take for the least effort
	return TargetMachine{machine}, nil
}

// Dispose frees the machine.
func (t TargetMachine) Dispose() { C.LLVMDisposeTargetMachine(t.ref) }

// Adopt gives a module the machine's triple and data layout.
func (t TargetMachine) Adopt(module Module) {
	C.LLVMSetTarget(module.ref, cString(takeMessage(C.LLVMGetTargetMachineTriple(t.ref))))
	layout := C.LLVMCreateTargetDataLayout(t.ref)
	defer C.LLVMDisposeTargetData(layout)
	C.LLVMSetModuleDataLayout(module.ref, layout)
}

// Output is a form of generated code.
type Output int

// The outputs.
const (
	Assembly Output = C.LLVMAssemblyFile
	Object   Output = C.LLVMObjectFile
)

// Emit generates a module's code. It changes the module.
func (t TargetMachine) Emit(module Module, output Output) ([]byte, error) {
	var message *C.char
	var buffer C.LLVMMemoryBufferRef
	if C.LLVMTargetMachineEmitToMemoryBuffer(t.ref, module.ref, C.LLVMCodeGenFileType(output), &message, &buffer) != 0 {
		return nil, errors.New(takeMessage(message))
	}
	return takeBuffer(buffer), nil
}

// takeBuffer frees a buffer and returns its contents.
func takeBuffer(buffer C.LLVMMemoryBufferRef) []byte {
	defer C.LLVMDisposeMemoryBuffer(buffer)
	return C.GoBytes(unsafe.Pointer(C.LLVMGetBufferStart(buffer)), C.int(C.LLVMGetBufferSize(buffer)))
}

// RunPasses runs a pipeline, written as for `opt -passes`, on a module. The machine may be null.
// LLVM's own vectorizers stay out of the default pipelines.
func (m Module) RunPasses(pipeline string, machine TargetMachine) error {
	return m.Context().runPasses(func(options C.LLVMPassBuilderOptionsRef) C.LLVMErrorRef {
		return C.LLVMRunPasses(m.ref, cString(pipeline), machine.ref, options)
	})
}

// RunPasses runs a pipeline of function passes on one function.
func (v Value) RunPasses(pipeline string, machine TargetMachine) error {
	return v.Type().Context().runPasses(func(options C.LLVMPassBuilderOptionsRef) C.LLVMErrorRef {
		return C.LLVMRunPassesOnFunction(v.ref, cString(pipeline), machine.ref, options)
	})
}

// verifying holds the contexts that VerifyEachPass was called on, as LLVM's have no room for that.
var verifying sync.Map

// VerifyEachPass makes LLVM end the process, and name the pass, if one of its own leaves malformed IR.
func (c Context) VerifyEachPass() { verifying.Store(c, true) }

func (c Context) runPasses(run func(C.LLVMPassBuilderOptionsRef) C.LLVMErrorRef) error {
	options := C.LLVMCreatePassBuilderOptions()
	defer C.LLVMDisposePassBuilderOptions(options)
	_, verifies := verifying.Load(c)
	C.LLVMPassBuilderOptionsSetVerifyEach(options, boolean(verifies))
	C.LLVMPassBuilderOptionsSetLoopVectorization(options, 0)
	C.LLVMPassBuilderOptionsSetLoopInterleaving(options, 0)
	C.LLVMPassBuilderOptionsSetSLPVectorization(options, 0)
	failure := run(options)
	if failure == nil {
		return nil
	}
	message := C.LLVMGetErrorMessage(failure)
	defer C.LLVMDisposeErrorMessage(message)
	return errors.New(C.GoString(message))
}
