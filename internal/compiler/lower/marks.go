package lower

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/mark"
	"brood/internal/compiler/portable"
)

// MarkKernels records, as package mark describes, what address spaces tell before retargeting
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
			global.SetSection(mark.LocalSection)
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
	_, marked := function.Attributes().Text(mark.ArgumentBytes)
	return marked
}

func setNumber(attributes llvm.Attributes, key string, number int64) {
	attributes.SetText(key, mark.Format(uint64(number)))
}

func markRequirements(kernel llvm.Value) {
	if size := portable.RequiredSubGroupSize(kernel); size > 0 {
		kernel.Attributes().SetText(mark.SubGroupSize, mark.Format(size))
	}
	if local := portable.RequiredLocalSize(kernel); local[0] > 0 {
		MarkLocalSize(kernel, local, portable.HasUniformGroups(kernel))
	}
}

// MarkLocalSize records the local size of a kernel's launches, and whether all their groups have it.
func MarkLocalSize(kernel llvm.Value, local [3]uint64, uniform bool) {
	for dimension, size := range local {
		kernel.Attributes().SetText(mark.RequiredLocalSize[dimension], mark.Format(size))
	}
	if uniform {
		kernel.Attributes().SetText(mark.UniformGroups, "")
	}
}

func markArguments(kernel llvm.Value) portable.ArgumentBlock {
	arguments := portable.LayOutArguments(kernel)
	for i, parameter := range kernel.Parameters() {
		setNumber(kernel.ParameterAttributes(i), mark.Offset, arguments.Slots[i].Offset)
		if t := parameter.Type(); t.Kind() == llvm.PointerKind && t.AddressSpace() == portable.Local {
			kernel.ParameterAttributes(i).SetText(mark.Local, "")
		}
	}
	setNumber(kernel.Attributes(), mark.ArgumentBytes, arguments.Bytes)
	setNumber(kernel.Attributes(), mark.ArgumentAlignment, arguments.Alignment)
	kernel.SetLinkage(llvm.External)
	return arguments
}

func markBlockKernel(kernel llvm.Value, byPointer bool) {
	text, _ := kernel.Attributes().Text(portable.BlockKernel)
	captureBytes := int64(mark.Number(text))
	if captureBytes == 0 {
		setNumber(kernel.Attributes(), mark.CaptureOffset, markArguments(kernel).Bytes)
		return
	}
	last := len(kernel.Parameters()) - 1
	captures := kernel.ParameterAttributes(last)
	if byPointer {
		kernel.Attributes().SetText(mark.CapturesByPointer, "")
		captures.SetInt("dereferenceable", captureBytes)
	} else {
		captures.SetType("byval", kernel.Type().Context().Int(8).Array(int(captureBytes)))
	}
	arguments := markArguments(kernel)
	setNumber(kernel.Attributes(), mark.CaptureOffset, arguments.Slots[last].Offset)
	setNumber(kernel.Attributes(), mark.ArgumentAlignment, max(arguments.Alignment, captures.Int("align")))
}
