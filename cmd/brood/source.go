package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"brood/internal/core"
	"brood/internal/session"
)

// sourceFlags say what to build, for the commands that do.
type sourceFlags struct {
	File    string   `arg:"" help:"The OpenCL C source, or a program binary."`
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a macro."`
	Include []string `short:"I" sep:"none" placeholder:"FOLDER" help:"Look for includes in a folder."`
	Options string   `placeholder:"TEXT" help:"Build options, as in --options='-cl-std=CL2.0 -Werror'. The language is OpenCL C 3.0 unless they name another."`
	Device  int      `placeholder:"NUMBER" help:"The device, as 'brood devices' numbers them. The default is 0."`
}

// build builds the file for the device, and prints the compiler's log.
func (s *sourceFlags) build() (*core.Program, error) {
	opened, err := s.open(nil)
	if err != nil {
		return nil, err
	}
	defer stderr.EndProgress()
	return s.buildIn(opened)
}

// open opens the device. Output takes what kernels print.
func (s *sourceFlags) open(output io.Writer) (*session.Session, error) {
	opened, err := session.Open(s.Device, core.ContextOptions{Output: output})
	if errors.Is(err, session.ErrNoDevice) {
		return nil, usageError{err}
	}
	return opened, err
}

func (s *sourceFlags) buildIn(opened *session.Session) (*core.Program, error) {
	text, err := os.ReadFile(s.File)
	if err != nil {
		return nil, usageError{err}
	}
	stderr.Progress("building")
	built, log, err := opened.Build(core.Source{Text: text, FileName: s.File}, s.buildOptions())
	printLog(log)
	switch {
	case errors.Is(err, core.ErrInvalidBinary):
		return nil, misuse("%s: %w", s.File, err)
	case errors.Is(err, core.ErrInvalidOptions):
		return nil, misuse("the build options are not valid")
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.File, core.ErrBuildFailed)
	}
	return built, nil
}

func (s *sourceFlags) buildOptions() string {
	var words []string
	for _, macro := range s.Define {
		words = append(words, "-D"+macro)
	}
	for _, folder := range s.Include {
		words = append(words, "-I"+folder)
	}
	return session.BuildOptions(words, s.Options)
}

func kernelNames(built *core.Program) ([]string, error) {
	kernels, err := built.Kernels()
	if err != nil {
		return nil, err
	}
	if len(kernels) == 0 {
		return nil, misuse("the file has no kernels")
	}
	names := make([]string, len(kernels))
	for i := range kernels {
		names[i] = kernels[i].Name
	}
	return names, nil
}
