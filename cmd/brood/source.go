package main

import (
	"errors"
	"fmt"
	"os"

	"brood/internal/contract/checking"
	"brood/internal/runtime/core"
	"brood/internal/runtime/session"
)

// sourceFlags say what to build, for the commands that do.
type sourceFlags struct {
	File    string   `arg:"" help:"The OpenCL C source, a SPIR-V module, or a program binary."`
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a macro."`
	Include []string `short:"I" sep:"none" placeholder:"FOLDER" help:"Look for includes in a folder."`
	Options string   `placeholder:"TEXT" help:"Build options, as in --options='-cl-std=CL2.0 -Werror'. The language is OpenCL C 3.0 unless they name another."`
	Device  int      `placeholder:"NUMBER" help:"The device, as 'brood devices' numbers them. The default is 0."`

	check checking.Level
}

var errBadOptions = misuse("the build options are not valid")

// open opens the device.
func (s *sourceFlags) open(options core.ContextOptions) (*session.Session, error) {
	opened, err := session.Open(s.Device, s.check, options)
	if errors.Is(err, session.ErrNoDevice) {
		return nil, usageError{err}
	}
	return opened, err
}

// build builds the file for an open device, and prints the compiler's log.
func (s *sourceFlags) build(opened *session.Session) (*core.Program, error) {
	text, err := os.ReadFile(s.File)
	if err != nil {
		return nil, usageError{err}
	}
	stderr.Progress("building")
	built, log, err := opened.Build(core.Source{Text: text, FileName: s.File}, s.buildOptions())
	printLog(log)
	switch {
	case errors.Is(err, core.ErrInvalidBinary), errors.Is(err, core.ErrInvalidValue):
		return nil, misuse("%s: %w", s.File, err)
	case errors.Is(err, core.ErrInvalidOptions):
		return nil, errBadOptions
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
