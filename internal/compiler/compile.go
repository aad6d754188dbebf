package compiler

import (
	"brood/internal/compiler/clang"
	"brood/internal/compiler/frontend"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/option"
	"brood/internal/compiler/pipeline"
	"brood/internal/contract/checking"
	"brood/internal/contract/program"
)

// compile makes a portable module of a source.
func (j *job) compile(source *program.Compile) (llvm.Module, program.Failure, error) {
	options, err := option.ParseCompile(source.Options)
	if err != nil {
		return llvm.Module{}, program.InvalidOptions, err
	}
	read := j.readOpenCLC
	if source.IsIL {
		read = j.readSPIRV
	}
	module, failure, err := read(source, options)
	if failure != program.NoFailure {
		return module, failure, err
	}
	unit := pipeline.Unit{
		Module: module, DetailedErrors: options.Debug, UniformGroups: options.UniformGroups(),
		FlushDenormals: options.FlushDenormals, UnsafeMath: options.UnsafeMath(), Unoptimised: options.Unoptimised,
	}
	if err := j.programDump.run(pipeline.Portable, &unit); err != nil {
		return module, program.CompileFailed, internalError(err)
	}
	return unit.Module, program.NoFailure, nil
}

func (j *job) readOpenCLC(source *program.Compile, options option.Compile) (llvm.Module, program.Failure, error) {
	withLines := options
	withLines.KeepsNames = j.target.Check != checking.Off
	withLines.Debug = options.Debug || j.explain != nil || j.wantsLines || withLines.KeepsNames
	var result clang.Result
	_ = j.runner.Measure("front end", func() error { // whose failures are in the result
		result = frontend.Frontend{Language: j.target.Language, Base: j.library.BaseHeader}.Compile(source, withLines)
		return nil
	})
	j.response = program.Response{
		Log: result.Log, Includes: result.Includes, Lookups: frontend.Lookups(source, result), Volatile: result.ReadsClock,
	}
	if len(result.Bitcode) == 0 {
		return llvm.Module{}, program.CompileFailed, nil // the log has said why
	}
	module, err := j.context.Parse(result.Bitcode)
	if err != nil {
		return module, program.CompileFailed, internalError(err)
	}
	return module, program.NoFailure, nil
}
