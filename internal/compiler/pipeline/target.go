package pipeline

import (
	"fmt"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/shift"
)

// Target says how a linked portable module becomes one architecture's code.
type Target struct {
	Architecture arch.Architecture
	// Kernel makes one kernel with the blocks that it can reach, and Variables the program's variables.
	Kernel, Variables pass.Table[*Unit]
	// Quick, which may be nil, makes slower code of a kernel in a fraction of the time.
	Quick  pass.Table[*Unit]
	Output llvm.Output
	// Mend, which may be nil, corrects that output.
	Mend func([]byte) []byte
}

var targets = []Target{cpuTarget.on(arch.X86), cpuTarget.on(arch.ARM64), nvptx}

func (t Target) on(architecture arch.Architecture) Target {
	t.Architecture = architecture
	return t
}

// TargetFor finds a target by the name of its architecture.
func TargetFor(architecture string) (Target, error) {
	for _, target := range targets {
		if target.Architecture.Name == architecture {
			return target, nil
		}
	}
	return Target{}, fmt.Errorf("the compiler has no target %q", architecture)
}

// The passes below suit any target.

func markKernels(unit *Unit) error {
	lower.MarkKernels(unit.Module, unit.Kernel, unit.Target.CapturesByPointer)
	if unit.LocalSize[0] > 0 {
		lower.MarkLocalSize(unit.Module.Function(unit.Kernel), unit.LocalSize, true)
	}
	return nil
}

func retargetKernel(unit *Unit) error {
	return retarget(unit, []llvm.Value{unit.Module.Function(unit.Kernel)})
}

func retargetVariables(unit *Unit) error { return retarget(unit, lower.ExportVariables(unit.Module)) }

func retarget(unit *Unit, roots []llvm.Value) error {
	unit.Module = lower.Retarget(unit.Module, roots, unit.Architecture.Spaces, unit.Machine)
	return nil
}

func linkBuiltIns(unit *Unit) error { return unit.Library.Link(unit.Module) }

func coerceCalls(unit *Unit) error { return lower.CoerceCalls(unit.Module) }

func inline(unit *Unit) error { return lower.Inline(unit.Module, unit.Machine) }

var images = pass.Required("images", func(unit *Unit) error {
	return lower.Images(unit.Module, unit.Kernel, unit.ImageModes, unit.Machine, unit.ObserveImage)
}).After("inline")

var keepLongLoops = pass.Optional("keep-long-loops", onModule(shift.KeepLongLoops)).After("inline")

func slideWindows(limits shift.Limits) pass.Pass[*Unit] {
	return pass.Optional("shift-registers", func(unit *Unit) error { return shift.SlideWindows(unit.Module, unit.Machine, limits) }).After("inline")
}
