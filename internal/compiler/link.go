package compiler

import (
	"errors"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/option"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/pipeline"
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
		err := j.programDump.run(pipeline.Link, &pipeline.Unit{Module: linked, Library: j.library})
		if declined := (pass.DeclinedError{}); errors.As(err, &declined) {
			return program.LinkFailed, declined.Reason
		} else if err != nil {
			return program.LinkFailed, internalError(err)
		}
		for _, kernel := range portable.Kernels(linked) {
			j.response.Kernels = append(j.response.Kernels, portable.Describe(kernel))
		}
		j.response.VariableBytes = portable.Bytes(portable.Variables(linked))
	}
	j.response.Library, j.response.Module = options.CreateLibrary, linked.Bitcode()
	return program.NoFailure, nil
}
