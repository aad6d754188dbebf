package main

import (
	"fmt"
	"os"
	"strings"

	"brood/internal/core"
	"brood/internal/device/nvidia"
	"brood/internal/program"
	"brood/internal/ptx"
)

type buildCommand struct {
	Source sourceFlags `embed:""`
	Target string      `enum:"cpu,nvptx" default:"cpu" help:"'cpu' writes a program binary, and 'nvptx' PTX for NVIDIA's GPUs, on any machine."`
	Output string      `short:"o" required:"" placeholder:"FILE" help:"The file to write."`
}

// Run writes the code of all kernels.
func (c *buildCommand) Run() error {
	build := c.Source.buildBinary
	if c.Target == ptx.Architecture {
		build = c.Source.buildPTX
	}
	code, err := build()
	if err != nil {
		return err
	}
	return os.WriteFile(c.Output, code, 0o666)
}

func (s *sourceFlags) buildBinary() ([]byte, error) {
	built, err := s.build()
	if err != nil {
		return nil, err
	}
	defer built.Release()
	return built.Binary(built.Devices()[0])
}

// buildPTX goes to the compiler itself, since there may be no device to build for.
func (s *sourceFlags) buildPTX() ([]byte, error) {
	text, err := os.ReadFile(s.File)
	if err != nil {
		return nil, usageError{err}
	}
	directory, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	linked, err := s.ask(program.Request{
		Compile: &program.Compile{Source: text, FileName: s.File, Options: s.buildOptions(), Directory: directory}, Link: &program.Link{},
	})
	if err != nil {
		return nil, err
	}
	generated, err := s.ask(program.Request{Generate: &program.Generate{Module: linked.Module}})
	if err != nil {
		return nil, err
	}
	return generated.Code, nil
}

func (s *sourceFlags) ask(request program.Request) (*program.Response, error) {
	request.Target = nvidia.Target()
	response, err := core.PlatformCompiler().Do(&request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", s.File, core.ErrBuildFailed, err)
	}
	if response.Log != "" {
		fmt.Fprintln(os.Stderr, strings.TrimSpace(response.Log))
	}
	switch response.Failure {
	case program.NoFailure:
		return response, nil
	case program.InvalidOptions:
		return nil, misuse("the build options are not valid")
	default:
		return nil, fmt.Errorf("%s: %w", s.File, core.ErrBuildFailed)
	}
}
