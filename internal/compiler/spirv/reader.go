// Package spirv reads a SPIR-V module for OpenCL into the IR that Clang would make of the same program,
// except that blocks already have the form of docs/binary.md. Instructions that stand for
// built-in functions become calls of those, so the targets know nothing of SPIR-V.
//
// LLVM's builder trusts its caller, so the reader checks the types of all operands itself. LLVM's
// verifier finds the rest, such as a use that its definition does not dominate.
package spirv

import (
	"fmt"
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/spv"
)

// Options is what a build adds to a module.
type Options struct {
	// Constants has the bits of specialization constants, by their SpecId.
	Constants map[uint32]uint64
	// Liberties may be taken with every floating-point instruction.
	Liberties llvm.FastMath
	// KeepsVariables leaves the private ones in memory and gives them their names, for checks.
	KeepsVariables bool
	// RoundsCorrectly holds the divisions and square roots of floats to more than OpenCL asks.
	RoundsCorrectly bool
	UniformGroups   bool
}

// The flag is as Clang sets it, so that the modules link. Without it LLVM drops source lines.
const emptyModule = `
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}`

type reader struct {
	llvm.Builder
	Options
	source spv.Module
	module llvm.Module
	// handlers and pure hold the tables of those names, to which the handlers cannot refer themselves.
	handlers, pure handlers
	// current is the instruction that an error is about.
	current spv.Instruction
	// budget is what is left of the work that the module's size allows.
	budget int64

	// offsets has the place of each id's definition.
	offsets      map[spv.ID]int
	names        map[spv.ID]string
	decorations  map[spv.ID]decorations
	types        map[spv.ID]*typ
	globals      map[spv.ID]value
	functions    map[spv.ID]*function
	entries      []entryPoint
	isKernelName map[string]bool
	modes        map[spv.ID]map[string][]uint32
	blockUses    []blockUse
	lines        lines
	*body
}

// Read translates a module. An error names the instruction that is at fault.
func Read(context llvm.Context, bytes []byte, options Options) (module llvm.Module, err error) {
	source, err := spv.Parse(bytes)
	if err != nil {
		return module, err
	}
	if module, err = context.Parse([]byte(emptyModule)); err != nil {
		return module, err
	}
	r := &reader{
		Builder: context.NewBuilder(), Options: options, source: source, module: module, handlers: instructions, pure: pure,
		budget:  baseBudget + budgetForEachByte*int64(len(bytes)),
		offsets: map[spv.ID]int{}, names: map[spv.ID]string{}, decorations: map[spv.ID]decorations{}, types: map[spv.ID]*typ{},
		globals: map[spv.ID]value{}, functions: map[spv.ID]*function{}, modes: map[spv.ID]map[string][]uint32{}, isKernelName: map[string]bool{},
	}
	defer r.Dispose()
	defer r.lines.finish()
	defer r.catch(&err)
	r.readAll()
	r.lines.finish()
	if err := module.Verify(); err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return module, fmt.Errorf("the SPIR-V module is not valid: %s", reason)
	}
	r.replaceEqualPhis()
	return module, r.finishBlocks()
}

func (r *reader) readAll() {
	declarations, functions := r.survey()
	r.readDeclarations(declarations)
	for _, in := range functions {
		r.declareFunction(r.begin(in))
	}
	for _, entry := range r.entries {
		r.addKernel(entry)
	}
	for _, in := range functions {
		r.readBody(r.functions[in.Result])
	}
	r.current = spv.Instruction{}
}

// survey reads what says something about the module or about ids. It returns the instructions that define
// types, constants and variables, and those that begin functions.
func (r *reader) survey() (declarations, functions []spv.Instruction) {
	var hasModel, isInFunction bool
	for in := range r.source.All() {
		r.current = in
		if _, isTaken := r.offsets[in.Result]; isTaken {
			fail("its id is defined twice")
		} else if in.Result != 0 {
			r.offsets[in.Result] = in.Offset
		}
		switch {
		case in.Name == "Function":
			require(!isInFunction, "the function before it has no end")
			functions, isInFunction = append(functions, in), true
		case isInFunction:
			isInFunction = in.Name != "FunctionEnd"
		case !r.annotate(&op{reader: r, Instruction: in}):
			declarations = append(declarations, in)
		}
		hasModel = hasModel || in.Name == "MemoryModel"
	}
	r.current = spv.Instruction{}
	require(hasModel && !isInFunction, "it is cut short")
	return declarations, functions
}

// readDeclarations builds in a function that it then throws away, for the operations on constants that do not fold.
func (r *reader) readDeclarations(declarations []spv.Instruction) {
	scratch := r.module.AddFunction("", llvm.FunctionType(r.Context.Void()))
	r.enter(&function{ir: scratch})
	var variables []spv.Instruction
	for _, in := range declarations {
		switch o := r.begin(in); {
		case strings.HasPrefix(in.Name, "Type"):
			o.declareType()
		case in.Name == "Variable":
			o.declareVariable()
			variables = append(variables, in)
		case in.Name == "ExtInst":
			require(o.instructionSet() != openCLStd, "it is outside a function")
		default:
			o.declareConstant()
		}
	}
	for _, in := range variables { // last, since variables may point to each other
		r.begin(in).initializeVariable()
	}
	scratch.Erase()
}

// definition returns the instruction that defines an id, which must have one of some opcodes.
func (r *reader) definition(id spv.ID, opcodes ...string) spv.Instruction {
	offset, isDefined := r.offsets[id]
	require(isDefined, "%%%d is not defined", id)
	in := r.source.At(offset)
	require(len(opcodes) == 0 || slices.Contains(opcodes, in.Name), "%%%d is not an Op%s", id, strings.Join(opcodes, " or Op"))
	return in
}
