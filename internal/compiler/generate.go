package compiler

import (
	"cmp"
	"fmt"
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pipeline"
	"brood/internal/compiler/portable"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/program"
)

// maxSizeForRegisters is the most instructions for which quick code gets a proper allocation of registers.
// That makes it several times faster, and takes several times as long.
const maxSizeForRegisters = 2000

func sizeOf(module llvm.Module) (size int) {
	for function := range module.Functions() {
		size += rewrite.Size(function)
	}
	return size
}

// generate makes the target's code of one kernel, or of the program's variables.
func (j *job) generate(request *program.Generate) (program.Failure, error) {
	target := j.passes
	var module llvm.Module
	err := j.runner.Measure("reading", func() (err error) {
		if module, err = j.Shelf.read(j.context, request); err != nil {
			return err
		}
		return pipeline.Upgrade(module)
	})
	if err != nil {
		return program.InvalidModule, err
	}
	passes := target.Variables
	if request.Kernel != "" {
		if kernel := module.Function(request.Kernel); kernel.IsNil() || !portable.IsKernel(kernel) {
			return program.GenerateFailed, fmt.Errorf("the program has no kernel '%s'", request.Kernel)
		}
		passes = target.Kernel
	}
	effort := llvm.FullEffort
	switch {
	case request.Tier != program.Tuned && target.Quick == nil:
		return program.GenerateFailed, fmt.Errorf("the compiler has only one tier for %s", j.target.Architecture)
	case request.Tier == program.Quick:
		passes, effort = target.Quick, llvm.LittleEffort
	case request.Tier == program.Lean:
		j.runner.Off = slices.Concat(j.runner.Off, pipeline.NotInLeanCode)
	}
	machine, err := j.Shelf.machine(target.Architecture, j.target.Features, effort)
	if err != nil {
		return program.GenerateFailed, err
	}

	unit := pipeline.Unit{
		Module: module, Kernel: request.Kernel, CommonRanges: request.CommonRanges, Buffers: request.Buffers, LocalSize: request.LocalSize,
		LoneLocalBytes: request.LoneLocalBytes, ImageModes: request.ImageModes, Tier: request.Tier, Target: j.target, Architecture: target.Architecture, Machine: machine, Library: j.library,
	}
	facts, err := j.beginExplaining(&unit)
	if err != nil {
		return program.GenerateFailed, internalError(err)
	}
	dump := j.newDump(cmp.Or(request.Kernel, "program.variables"))
	err = j.context.Catch(func() error {
		if err := dump.run(passes, &unit); err != nil {
			return err
		}
		if request.Tier == program.Quick && sizeOf(unit.Module) > maxSizeForRegisters {
			if unit.Machine, err = j.Shelf.machine(target.Architecture, j.target.Features, llvm.LeastEffort); err != nil {
				return err
			}
		}
		dump.assembly(&unit)
		return j.runner.Measure("code generation", func() (err error) {
			if j.response.Code, err = unit.Machine.Emit(unit.Module, target.Output); target.Mend != nil {
				j.response.Code = target.Mend(j.response.Code)
			}
			return err
		})
	})
	if err != nil {
		return program.GenerateFailed, passError(err)
	}
	j.explainBodies(&unit, facts)
	j.response.Code, j.response.Reports = append(unit.Preamble, j.response.Code...), unit.Reports
	return program.NoFailure, nil
}
