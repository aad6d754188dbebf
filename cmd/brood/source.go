package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"brood/internal/core"
)

// sourceFlags say what to build, for the commands that do.
type sourceFlags struct {
	File    string   `arg:"" help:"The OpenCL C source."`
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a macro."`
	Include []string `short:"I" sep:"none" placeholder:"FOLDER" help:"Look for includes in a folder."`
	Options string   `placeholder:"TEXT" help:"Build options, as in --options='-cl-std=CL2.0 -Werror'. The language is OpenCL C 3.0 unless they name another."`
	Device  int      `placeholder:"NUMBER" help:"The device, as 'brood devices' numbers them. The default is 0."`
}

// build builds the file for the device, and prints the compiler's log.
func (s *sourceFlags) build() (*core.Program, error) {
	text, err := os.ReadFile(s.File)
	if err != nil {
		return nil, usageError{err}
	}
	devices, err := core.Devices()
	if err != nil {
		return nil, err
	}
	if s.Device < 0 || s.Device >= len(devices) {
		return nil, misuse("there is no device %d; 'brood devices' lists them", s.Device)
	}
	context, err := core.NewContext(devices[s.Device:][:1], core.ContextOptions{})
	if err != nil {
		return nil, err
	}
	built := context.NewProgram(core.Source{Text: text, FileName: s.File})
	err = built.Build(nil, s.buildOptions())
	if info, _ := built.BuildInfo(devices[s.Device]); info.Log != "" {
		fmt.Fprintln(os.Stderr, strings.TrimSpace(info.Log))
	}
	switch {
	case errors.Is(err, core.ErrInvalidOptions):
		return nil, misuse("the build options are not valid")
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.File, core.ErrBuildFailed)
	}
	return built, nil
}

func (s *sourceFlags) buildOptions() string {
	var options []string
	if !strings.Contains(s.Options, "-cl-std=") {
		options = append(options, "-cl-std=CL3.0")
	}
	for _, macro := range s.Define {
		options = append(options, quote("-D"+macro))
	}
	for _, folder := range s.Include {
		options = append(options, quote("-I"+folder))
	}
	return strings.Join(append(options, s.Options), " ")
}

// quote keeps a word whole when the compiler splits its options.
func quote(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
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
