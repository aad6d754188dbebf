package lower

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/compiler/rewrite"
)

// OpenCL C aligns a vector to its size, but hosts pass memory from malloc and kernels cast pointers
// to scalars. A CPU reads unaligned vectors as fast as aligned ones, so its code promises only the
// alignment of the elements. LLVM infers more again where it can prove it.

// maxScalarAlignment is that of long, double and pointers.
const maxScalarAlignment = 8

// RelaxParameterAlignment drops what pointer parameters say of their alignment. It must precede any
// simplification, which would fold a program's own test of an address.
func RelaxParameterAlignment(module llvm.Module) {
	for function := range module.Functions() {
		if function.IsDeclaration() || portable.IsBlockKernel(function) { // the runtime aligns captures
			continue
		}
		for i := range function.Parameters() {
			attributes := function.ParameterAttributes(i)
			if !attributes.Has("align") || attributes.Has("byval") || attributes.Has("sret") {
				continue
			}
			attributes.Remove("align")
			for _, call := range callsOf(function) {
				call.ParameterAttributes(i).Remove("align")
			}
		}
	}
}

// RelaxAccessAlignment limits each access to the alignment of its scalars. A scalar access counts too:
// LLVM would merge the fields of an over-aligned struct into an aligned vector. This must follow
// inlining, which copies the arguments that are passed by value.
func RelaxAccessAlignment(module llvm.Module) {
	layout := module.Layout()
	for function := range module.Functions() {
		for instruction := range function.Instructions() {
			if access, ok := rewrite.AccessOf(instruction); ok && !instruction.IsAtomic() {
				instruction.SetAlignment(min(instruction.Alignment(), scalarAlignment(layout, access.Value.Type())))
			} else if strings.HasPrefix(instruction.CalleeName(), "llvm.mem") {
				relaxCopy(instruction)
			}
		}
	}
}

func scalarAlignment(layout llvm.Layout, t llvm.Type) int64 {
	if t.Kind() == llvm.VectorKind {
		t = t.Element()
	}
	return min(layout.Alignment(t), maxScalarAlignment)
}

// relaxCopy takes a memcpy, memmove or memset, which does not say what its scalars are.
func relaxCopy(call llvm.Value) {
	for i := range call.Arguments() {
		if attributes := call.ParameterAttributes(i); attributes.Int("align") > maxScalarAlignment {
			attributes.SetInt("align", maxScalarAlignment)
		}
	}
}
