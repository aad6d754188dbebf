package main

import (
	"fmt"
	"os"

	"brood/internal/contract/program"
	"brood/internal/contract/spv"
	"brood/internal/runtime/core"
	"brood/internal/toolchain/binary"
)

// compileJob reads the file for a command or flag, named by asker, that goes to the compiler itself.
func (s *sourceFlags) compileJob(asker string) (*program.Compile, error) {
	text, err := os.ReadFile(s.File)
	if err != nil {
		return nil, usageError{err}
	}
	if binary.IsBinary(text) {
		return nil, misuse("%s is a program binary, and %s takes source", s.File, asker)
	}
	directory, err := os.Getwd()
	return &program.Compile{Source: text, IsIL: spv.IsModule(text), FileName: s.File, Options: s.buildOptions(), Directory: directory}, err
}

// ask has the compiler do a request, and prints its log.
func (s *sourceFlags) ask(request program.Request) (*program.Response, error) {
	stderr.Progress("building")
	response, err := core.PlatformCompiler().Do(&request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", s.File, core.ErrBuildFailed, err)
	}
	printLog(response.Log)
	switch response.Failure {
	case program.NoFailure:
		return response, nil
	case program.InvalidOptions:
		return nil, errBadOptions
	default:
		return nil, fmt.Errorf("%s: %w", s.File, core.ErrBuildFailed)
	}
}
