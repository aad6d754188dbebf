package compiler

import (
	"errors"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/option"
	"brood/internal/compiler/portable"
	"brood/internal/contract/program"
)

// link joins the request's modules with those just compiled, and describes the result.
func (j *job) link(request *program.Link, modules []llvm.Module) (program.Failure, error) {
	options, err := option.ParseLink(request.Options)
	if err != nil {
		return program.InvalidOptions, err
	}
	for _, bitcode := range request.Modules {
		module, err := portable.Parse(j.context, bitcode)
		if err != nil {
			return program.InvalidModule, err
		}
		modules = append(modules, module)
	}
	if len(modules) == 0 {
		return program.LinkFailed, errors.New("there is no program to link")
	}
	linked := modules[0]
	for _, module := range modules[1:] {
		if err := linked.Link(module); err != nil {
			return program.LinkFailed, err
		}
	}
	if !options.CreateLibrary {
		if err := j.check(linked); err != nil {
			return program.LinkFailed, err
		}
		lower.BlockingPipes(linked)
		for _, kernel := range portable.Kernels(linked) {
			j.response.Kernels = append(j.response.Kernels, portable.Describe(kernel))
		}
		j.response.VariableBytes = portable.Bytes(portable.Variables(linked))
	}
	j.response.Library, j.response.Module = options.CreateLibrary, linked.Bitcode()
	return program.NoFailure, nil
}

// check tries to unfold recursion only where there is some, so that other programs pay nothing.
func (j *job) check(linked llvm.Module) error {
	err := portable.Check(linked, j.library.Defines)
	if !errors.As(err, new(portable.RecursionError)) {
		return err
	}
	if err := lower.UnfoldRecursion(linked); err != nil {
		return internalError(err)
	}
	return portable.Check(linked, j.library.Defines)
}
