// Package pipeline puts the passes in order: one table for every program, and one for each target.
package pipeline

import (
	"fmt"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/builtin"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/workgroup"
	"brood/internal/compiler/llvm"
	"brood/internal/program"
)

// Unit is a module on its way through passes.
type Unit struct {
	Module llvm.Module
	// DetailedErrors is the build option -g.
	DetailedErrors bool
	// UniformGroups is the build option -cl-uniform-work-group-size.
	UniformGroups bool
	// FlushDenormals is the build option -cl-denorms-are-zero.
	FlushDenormals bool
	// Unoptimised is the build option -cl-opt-disable.
	Unoptimised bool

	// The rest is for a target's passes.
	Target       program.Target
	Architecture arch.Architecture
	Machine      llvm.TargetMachine
	Library      builtin.Library
	// Model is the instruction set of a CPU.
	Model *model.Model
	// UsualRanges, SeparateBuffers and LocalSize are those of program.Generate.
	UsualRanges, SeparateBuffers bool
	LocalSize                    [3]uint64
	// Kernel names the kernel whose code is wanted.
	Kernel  string
	Reports []program.GroupReport
	// Explainer, which may be nil, listens to the work-group compiler.
	Explainer *workgroup.Explainer
	// Preamble goes before the generated code.
	Preamble []byte
}

// Pass is one row of a table.
type Pass struct {
	Name string
	Run  func(*Unit) error
}

// Observer sees a module after a pass. It may be nil.
type Observer func(pass string, module llvm.Module) error

// Run takes a unit through passes, and verifies what comes out.
func Run(passes []Pass, unit *Unit, observe Observer) error {
	for _, pass := range passes {
		err := pass.Run(unit)
		if err == nil && observe != nil {
			err = observe(pass.Name, unit.Module)
		}
		if err != nil {
			return fmt.Errorf("pass %s: %w", pass.Name, err)
		}
	}
	return unit.Module.Verify()
}

// onModule adapts a pass that needs only the module and cannot fail.
func onModule(pass func(llvm.Module)) func(*Unit) error {
	return func(unit *Unit) error {
		pass(unit.Module)
		return nil
	}
}
