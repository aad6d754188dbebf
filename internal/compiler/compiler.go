// Package compiler answers the requests of package program: it is all of brood-compile.
//
// A kernel's way leads through these packages:
//
//	option, frontend, clang   source to Clang's IR
//	lower, portable           blocks and printf; the portable module that programs are linked from
//	builtin, rounding         the built-in functions, and how floating-point code rounds
//	cpu/...                   on a CPU, code for one work-item to code for a work-group, in vectors
//	simt                      the same step for a GPU, which runs the work-items itself
//	pipeline, pass, arch      the order of the passes for each target
//
// They read IR with llvm, flow and shape, edit it with rewrite, and tell each other things with attribute.
package compiler

import (
	"errors"
	"fmt"

	"brood/internal/compiler/builtin"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/pipeline"
	"brood/internal/compiler/portable"
	"brood/internal/contract/program"
)

// Compiler holds what stays the same from one request to the next.
type Compiler struct {
	// DumpFolder, if set, gets the IR after each pass and the assembly.
	DumpFolder string
	// Shelf may be nil. With one, requests must come one at a time.
	Shelf *Shelf
}

// Handle answers one request.
func (c Compiler) Handle(request program.Request) program.Response {
	if c.Shelf == nil {
		c.Shelf = &Shelf{}
		defer c.Shelf.clear()
	}
	j := job{Compiler: c, target: request.Target, explain: request.Explain, context: llvm.NewContext()}
	defer j.context.Dispose()
	if j.runner.Passes = request.Passes; request.Passes.Verify {
		j.context.VerifyEachPass()
	}
	failure, err := j.run(request)
	if errors.As(err, new(portable.PlacedError)) && request.Compile != nil {
		j.wantsLines = true
		failure, err = j.run(request)
	}
	if failure != program.NoFailure {
		return program.Response{
			Failure: failure, Log: j.response.Log + errorLines(err),
			Includes: j.response.Includes, Lookups: j.response.Lookups, Volatile: j.response.Volatile,
		}
	}
	j.response.Times, j.response.Volatile = j.runner.Times, j.response.Volatile || request.Passes.Time
	return j.response
}

// job is one request in progress. Its steps fill the response, and say how they failed.
type job struct {
	Compiler
	target   program.Target
	passes   pipeline.Target
	explain  *program.Explain
	context  llvm.Context
	library  builtin.Library
	runner   pass.Runner
	response program.Response
	// programDump numbers the stages of compiling and linking in one run.
	programDump *dump
	// wantsLines is set for a second run, which only finds the place of an error.
	wantsLines bool
}

func (j *job) run(request program.Request) (program.Failure, error) {
	err := j.runner.Check()
	if err != nil {
		return failureOf(request), err
	}
	if j.passes, err = pipeline.TargetFor(j.target.Architecture); err != nil {
		return failureOf(request), err
	}
	if j.library, err = builtin.Open(j.passes.Architecture); err != nil {
		return failureOf(request), err
	}
	if request.Generate != nil {
		return j.generate(request.Generate)
	}
	j.programDump = j.newDump("program")
	var modules []llvm.Module
	if request.Compile != nil {
		module, failure, err := j.compile(request.Compile)
		if failure != program.NoFailure {
			return failure, err
		}
		if request.Link == nil {
			j.response.Module = module.Bitcode()
			return program.NoFailure, nil
		}
		modules = append(modules, module)
	}
	if request.Link == nil {
		return program.CompileFailed, errors.New("the request has no job")
	}
	return j.link(request.Link, modules)
}

func failureOf(request program.Request) program.Failure {
	switch {
	case request.Generate != nil:
		return program.GenerateFailed
	case request.Compile != nil:
		return program.CompileFailed
	default:
		return program.LinkFailed
	}
}

// errorLines gives each of some joined errors a line of the log.
func errorLines(err error) string {
	if err == nil {
		return ""
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return "error: " + err.Error() + "\n"
	}
	var lines string
	for _, part := range joined.Unwrap() {
		lines += errorLines(part)
	}
	return lines
}

func internalError(err error) error {
	return fmt.Errorf("the compiler failed through a fault of its own; please report this to Brood: %w", err)
}

// passError tells a fault of the program's, for which a pass declines, from the compiler's own.
func passError(err error) error {
	if declined, ok := errors.AsType[pass.DeclinedError](err); ok {
		return declined.Reason
	}
	return internalError(err)
}
