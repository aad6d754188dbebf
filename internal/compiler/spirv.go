package compiler

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/option"
	"brood/internal/compiler/spirv"
	"brood/internal/contract/checking"
	"brood/internal/contract/program"
)

// liberties has what Clang makes of each option.
var liberties = map[string]llvm.FastMath{
	"-cl-mad-enable":                llvm.Contraction,
	"-cl-no-signed-zeros":           llvm.NoSignedZeros,
	"-cl-finite-math-only":          llvm.NoNaNs | llvm.NoInfinities,
	"-cl-unsafe-math-optimizations": llvm.AllLiberties &^ (llvm.NoNaNs | llvm.NoInfinities),
	"-cl-fast-relaxed-math":         llvm.AllLiberties,
}

func (j *job) readSPIRV(source *program.Compile, options option.Compile) (module llvm.Module, failure program.Failure, err error) {
	wanted := spirv.Options{Constants: source.Constants, UniformGroups: options.UniformGroups(), KeepsVariables: j.target.Check != checking.Off}
	wanted.RoundsCorrectly = slices.Contains(options.Flags, "-cl-fp32-correctly-rounded-divide-sqrt")
	for _, flag := range options.Flags {
		wanted.Liberties |= liberties[flag]
	}
	j.response = program.Response{}
	_ = j.runner.Measure("front end", func() error {
		module, err = spirv.Read(j.context, source.Source, wanted)
		return nil
	})
	if err != nil {
		return module, program.CompileFailed, err
	}
	return module, program.NoFailure, nil
}
