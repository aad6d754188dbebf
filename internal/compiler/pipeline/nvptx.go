package pipeline

import (
	"brood/internal/compiler/arch"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/portable"
	"brood/internal/compiler/simt"
)

var nvptxPasses = []Pass{
	{"no-lines", onModule(llvm.Module.DropLocations)},
	{"marks", markKernelsForGPU},
	{"retarget", retargetForGPU},
	{"variables", onModule(simt.PlaceVariables)},
	{"entries", addEntries},
	{"built-ins", linkBuiltIns},
	{"coerce", coerceCalls},
	{"inline", inline},
	{"work-groups", compileThreads},
	{"spaces", inferSpaces},
	{"optimise", optimise},
	{"atomics", onModule(simt.ScopeAtomics)},
}

var nvptx = Target{Architecture: arch.NVPTX, Kernel: nvptxPasses, Variables: nvptxPasses, Output: llvm.Assembly}

func markKernelsForGPU(unit *Unit) error {
	lower.MarkKernels(unit.Module, unit.Kernel, true)
	return nil
}

// retargetForGPU chooses what the module holds. The driver's modules cannot share variables, so the
// one that has a program's variables has all its kernels too, and those of single kernels are empty.
func retargetForGPU(unit *Unit) error {
	switch {
	case unit.Kernel == "":
		return retarget(unit, portable.Kernels(unit.Module))
	case len(portable.Variables(unit.Module)) > 0:
		return retarget(unit, nil)
	default:
		return retargetKernel(unit)
	}
}

func addEntries(unit *Unit) error {
	simt.AddEntries(unit.Module, lower.MarkedKernels(unit.Module))
	return nil
}

// compileThreads is the work-group hook.
func compileThreads(unit *Unit) (err error) {
	manifest, reports := simt.Compile(unit.Module, lower.MarkedKernels(unit.Module))
	unit.Reports = reports
	unit.Preamble, err = manifest.Comment()
	return err
}

// inferSpaces tells the optimiser early which accesses are to shared memory, and so cannot alias others.
func inferSpaces(unit *Unit) error {
	return unit.Module.RunPasses("function(sroa,infer-address-spaces)", unit.Machine)
}
