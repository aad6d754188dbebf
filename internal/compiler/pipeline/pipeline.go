// Package pipeline puts the passes in order: one table for every source, one for linking, and one for each target.
package pipeline

import (
	"brood/internal/compiler/arch"
	"brood/internal/compiler/builtin"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/workgroup"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/pass"
	"brood/internal/contract/program"
)

// Unit is a module on its way through passes.
type Unit struct {
	Module llvm.Module
	Runner *pass.Runner
	// DetailedErrors is the build option -g.
	DetailedErrors bool
	// UniformGroups is the build option -cl-uniform-work-group-size.
	UniformGroups bool
	// FlushDenormals is the build option -cl-denorms-are-zero.
	FlushDenormals bool
	// UnsafeMath is the build option -cl-unsafe-math-optimizations, or one that implies it.
	UnsafeMath bool
	// Unoptimised is the build option -cl-opt-disable.
	Unoptimised bool

	// The rest is for a target's passes.
	Target       program.Target
	Architecture arch.Architecture
	Machine      llvm.TargetMachine
	Library      builtin.Library
	// Model is the instruction set of a CPU.
	Model *model.Model
	// CommonRanges, Buffers and LocalSize are those of program.Generate.
	CommonRanges bool
	Buffers      program.BufferPromises
	LocalSize    [3]uint64
	// LoneLocalBytes, ImageModes and Tier are those of program.Generate too.
	LoneLocalBytes uint64
	ImageModes     []uint32
	Tier           program.Tier
	// Kernel names the kernel whose code is wanted.
	Kernel  string
	Reports []program.GroupReport
	// Explainer, which may be nil, listens to the work-group compiler.
	Explainer *workgroup.Explainer
	// ObserveImage, which may be nil, is shown each read and write of an image.
	ObserveImage func(lower.ImageAccess)
	// Preamble goes before the generated code.
	Preamble []byte

	// Network is what linking has made of the channels.
	Network lower.Network

	isRecursive bool
}

// IR implements pass.Subject.
func (unit *Unit) IR() pass.IR { return pass.IR{Module: unit.Module} }

// Run takes a unit through passes, and verifies what comes out.
func (unit *Unit) Run(passes pass.Table[*Unit]) error {
	if err := passes.Run(unit.Runner, unit); err != nil {
		return err
	}
	return unit.Module.Verify()
}

// onModule adapts a pass that needs only the module and cannot fail.
func onModule(run func(llvm.Module)) func(*Unit) error {
	return pass.Infallible(func(unit *Unit) { run(unit.Module) })
}
