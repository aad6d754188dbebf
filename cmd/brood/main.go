// Brood builds and runs OpenCL C kernels from the command line. docs/cli.md is its manual.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"brood/internal/core"
)

// The exit codes other than 0. Go's runtime exits with 2 when a kernel crashes the process.
const (
	exitFailed      = 1
	exitBuildFailed = 3
	exitUsage       = 64 // as in sysexits.h
)

type commands struct {
	Run     runCommand     `cmd:"" help:"Build a file, run its kernels, and print or save the results."`
	Build   buildCommand   `cmd:"" help:"Build a file, and save its code."`
	Explain explainCommand `cmd:"" help:"Show how each kernel and block of a file becomes work-group code."`
	Devices devicesCommand `cmd:"" help:"List the devices and their limits."`
}

func main() {
	parser := kong.Must(&commands{},
		kong.Name("brood"),
		kong.Description("Run OpenCL C with blocks, child kernels and pipes."),
	)
	arguments := os.Args[1:]
	if len(arguments) == 0 {
		arguments = []string{"--help"}
	}
	if err := execute(parser, arguments); err != nil {
		fmt.Fprintln(os.Stderr, "brood:", err)
		os.Exit(exitCode(err))
	}
}

func execute(parser *kong.Kong, arguments []string) error {
	command, err := parser.Parse(positionalFirst(parser, arguments))
	if err != nil {
		return misuse("%w (see --help)", err)
	}
	if err := core.CheckSettings(); err != nil {
		return usageError{err}
	}
	return command.Run()
}

// usageError is a fault in what the user asked for, found before any kernel ran.
type usageError struct{ error }

func misuse(format string, values ...any) error { return usageError{fmt.Errorf(format, values...)} }

func exitCode(err error) int {
	switch {
	case errors.As(err, new(usageError)):
		return exitUsage
	case errors.Is(err, core.ErrBuildFailed), errors.Is(err, core.ErrNoExecutable):
		return exitBuildFailed
	default:
		return exitFailed
	}
}

// blame marks the core's refusal of a request as the user's fault, unless the machine is at fault.
func blame(err error) error {
	if err == nil || errors.Is(err, core.ErrOutOfMemory) || errors.Is(err, core.ErrOutOfResources) || errors.Is(err, core.ErrNoExecutable) {
		return err
	}
	return usageError{err}
}

// positionalFirst moves a command's positional words before its flags. People put NAME=VALUE between
// flags, and kong takes only one unbroken run of them.
func positionalFirst(parser *kong.Kong, arguments []string) []string {
	index := slices.IndexFunc(parser.Model.Children, func(command *kong.Node) bool { return command.Name == arguments[0] })
	if index < 0 || slices.Contains(arguments, "--") {
		return arguments
	}
	takesValue := map[string]bool{}
	for _, flag := range parser.Model.Children[index].Flags {
		takesValue["--"+flag.Name], takesValue["-"+string(flag.Short)] = !flag.IsBool(), !flag.IsBool()
	}
	others, positional := arguments[:1:1], []string(nil)
	for i, word := range arguments[1:] {
		if strings.HasPrefix(word, "-") || takesValue[arguments[i]] {
			others = append(others, word)
		} else {
			positional = append(positional, word)
		}
	}
	return slices.Insert(others, 1, positional...)
}
