package llvm

/*
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

static void locate(LLVMBuilderRef builder, LLVMValueRef instruction) {
	LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}
*/
import "C"

// Location is the place in the source from which an instruction comes.
type Location struct {
	File string
	// Line counts from 1. It is 0 where the place is not known, as in all code built without -g.
	Line int
}

// Location returns the place of an instruction, within the innermost function that was inlined.
func (v Value) Location() Location {
	var size C.uint
	name := C.LLVMGetDebugLocFilename(v.ref, &size)
	return Location{C.GoStringN(name, C.int(size)), int(C.LLVMGetDebugLocLine(v.ref))}
}

// Column counts from 1, in bytes, in the line of an instruction's Location.
func (v Value) Column() int { return int(C.LLVMGetDebugLocColumn(v.ref)) }

// Locate gives what is built from now on the place of an instruction, as Before does.
func (b Builder) Locate(instruction Value) { C.locate(b.ref, instruction.ref) }

// HasLocations reports whether some of a module was built with -g.
func (m Module) HasLocations() bool {
	return C.LLVMGetNamedMetadataNumOperands(m.ref, cString("llvm.dbg.cu")) > 0
}

// DropLocations removes all debug information.
func (m Module) DropLocations() { C.LLVMStripModuleDebugInfo(m.ref) }

// SetSubprogram gives a function its debug information, or with the zero Subprogram takes it away.
func (v Value) SetSubprogram(s Subprogram) { C.LLVMSetSubprogram(v.ref, s.ref) }

// Subprogram describes a function to debuggers.
type Subprogram struct{ ref C.LLVMMetadataRef }

// LineTable builds debug information that has only functions, files and lines.
type LineTable struct {
	ref     C.LLVMDIBuilderRef
	context Context
}

// NewLineTable starts a unit of debug information, which Finish must end.
func (m Module) NewLineTable(file string) LineTable {
	t := LineTable{C.LLVMCreateDIBuilder(m.ref), m.Context()}
	producer, size := view("Brood")
	C.LLVMDIBuilderCreateCompileUnit(t.ref, C.LLVMDWARFSourceLanguageC99, t.file(file), producer, size,
		1, unnamed, 0, 0, unnamed, 0, C.LLVMDWARFEmissionFull, 0, 0, 0, unnamed, 0, unnamed, 0)
	return t
}

func (t LineTable) file(name string) C.LLVMMetadataRef {
	data, size := view(name)
	return C.LLVMDIBuilderCreateFile(t.ref, data, size, unnamed, 0)
}

// AddSubprogram describes a function that starts at a place.
func (t LineTable) AddSubprogram(name string, start Location) Subprogram {
	data, size := view(name)
	file, line := t.file(start.File), C.uint(start.Line)
	signature := C.LLVMDIBuilderCreateSubroutineType(t.ref, file, nil, 0, C.LLVMDIFlagZero)
	return Subprogram{C.LLVMDIBuilderCreateFunction(t.ref, file, data, size, unnamed, 0, file, line, signature,
		0, 1, line, C.LLVMDIFlagZero, 1)}
}

// Place puts an instruction of a subprogram at a place.
func (t LineTable) Place(instruction Value, in Subprogram, at Location) {
	scope := C.LLVMDIBuilderCreateLexicalBlockFile(t.ref, in.ref, t.file(at.File), 0)
	C.LLVMInstructionSetDebugLoc(instruction.ref, C.LLVMDIBuilderCreateDebugLocation(t.context.ref, C.uint(at.Line), 0, scope, nil))
}

// Finish completes the unit and frees the builder.
func (t LineTable) Finish() {
	C.LLVMDIBuilderFinalize(t.ref)
	C.LLVMDisposeDIBuilder(t.ref)
}
