package lower

import (
	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// MarkKernels records, as package attribute describes, what address spaces tell before retargeting
// erases them: where each argument lies, and what is in local memory. It also gives block kernels
// the target's way of taking their captures.
//
// Afterwards only the named kernel, or with no name every kernel, and the block kernels are visible
// outside the module.
func MarkKernels(module llvm.Module, kernel string, capturesByPointer bool) {
	for function := range module.Functions() {
		switch {
		case function.IsDeclaration():
		case portable.IsBlockKernel(function):
			markBlockKernel(function, capturesByPointer)
		case function.Name() == kernel, kernel == "" && portable.IsKernel(function):
			markArguments(function)
			markRequirements(function)
		default:
			function.SetLinkage(llvm.Internal)
		}
	}
	for global := range module.Globals() {
		if global.Type().AddressSpace() == portable.Local {
			global.SetSection(attribute.LocalSection)
		}
		if !global.IsDeclaration() && global.Linkage() == llvm.External {
			global.SetLinkage(llvm.Internal)
		}
	}
}

// MarkedKernels lists the functions that MarkKernels marked.
func MarkedKernels(module llvm.Module) []llvm.Value {
	var kernels []llvm.Value
	for function := range module.Functions() {
		if isMarked(function) {
			kernels = append(kernels, function)
		}
	}
	return kernels
}

func isMarked(function llvm.Value) bool {
	_, marked := function.Attributes().Text(attribute.ArgumentBytes)
	return marked
}

func markRequirements(kernel llvm.Value) {
	if size := portable.RequiredSubGroupSize(kernel); size > 0 {
		kernel.Attributes().SetText(attribute.SubGroupSize, attribute.Format(size))
	}
	if local := portable.RequiredLocalSize(kernel); local[0] > 0 {
		MarkLocalSize(kernel, local, portable.HasUniformGroups(kernel))
	}
}

// MarkLocalSize records the local size of a kernel's launches, and whether all their groups have it.
func MarkLocalSize(kernel llvm.Value, local [3]uint64, uniform bool) {
	for dimension, size := range local {
		kernel.Attributes().SetText(attribute.RequiredLocalSize[dimension], attribute.Format(size))
	}
	if uniform {
		kernel.Attributes().SetText(attribute.UniformGroups, "")
	}
}

func markArguments(kernel llvm.Value) portable.ArgumentBlock {
	arguments := portable.LayOutArguments(kernel)
	for i, parameter := range kernel.Parameters() {
		attribute.Write(kernel.ParameterAttributes(i), attribute.Offset, arguments.Slots[i].Offset)
		if t := parameter.Type(); t.Kind() == llvm.PointerKind && t.AddressSpace() == portable.Local {
			kernel.ParameterAttributes(i).SetText(attribute.Local, "")
		}
	}
	attribute.Write(kernel.Attributes(), attribute.ArgumentBytes, arguments.Bytes)
	attribute.Write(kernel.Attributes(), attribute.ArgumentAlignment, arguments.Alignment)
	kernel.SetLinkage(llvm.External)
	return arguments
}

func markBlockKernel(kernel llvm.Value, byPointer bool) {
	text, _ := kernel.Attributes().Text(portable.BlockKernel)
	captureBytes := int64(attribute.Number(text))
	if captureBytes == 0 {
		attribute.Write(kernel.Attributes(), attribute.CaptureOffset, markArguments(kernel).Bytes)
		return
	}
	last := len(kernel.Parameters()) - 1
	captures := kernel.ParameterAttributes(last)
	if byPointer {
		kernel.Attributes().SetText(attribute.CapturesByPointer, "")
		captures.SetInt("dereferenceable", captureBytes)
	} else {
		captures.SetType("byval", kernel.Type().Context().Int(8).Array(int(captureBytes)))
	}
	arguments := markArguments(kernel)
	attribute.Write(kernel.Attributes(), attribute.CaptureOffset, arguments.Slots[last].Offset)
	attribute.Write(kernel.Attributes(), attribute.ArgumentAlignment, max(arguments.Alignment, captures.Int("align")))
}
