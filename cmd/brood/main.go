// Brood builds and runs OpenCL C kernels from the command line. docs/cli.md is its manual.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"brood/internal/command/terminal"
	"brood/internal/contract/release"
	"brood/internal/runtime/core"
	"brood/internal/runtime/setting"
)

type commands struct {
	Run        runCommand        `cmd:"" help:"Build a file, run its kernels, and print or save the results."`
	Build      buildCommand      `cmd:"" help:"Compile a file ahead of time, to a program binary or to PTX."`
	Explain    explainCommand    `cmd:"" help:"Show how each kernel and block of a file becomes work-group code."`
	Check      checkCommand      `cmd:"" help:"Run an OpenCL program, and find the mistakes of its kernels."`
	Trace      traceCommand      `cmd:"" help:"Run an OpenCL program, and record what it does for Perfetto."`
	Devices    devicesCommand    `cmd:"" help:"List the devices and their limits."`
	Doctor     doctorCommand     `cmd:"" help:"Check the installation, and say how to mend it."`
	Completion completionCommand `cmd:"" help:"Print the script that completes commands in a shell."`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `Run OpenCL C with blocks, child kernels and pipes.

	brood run saxpy.cl -g 4 a=2 x=1,2,3,4 y=zeros:4

Exit codes: 0 done, 1 a kernel, a check or a write failed, 3 the build failed, 64 the command or an input is wrong.`

func newParser() *kong.Kong {
	return kong.Must(&commands{}, kong.Name("brood"), kong.Description(description),
		kong.Vars{"version": "brood " + release.Version}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}

func main() {
	setting.PreferTunedCode()
	err := execute(newParser(), os.Args[1:])
	stderr.EndProgress()
	if err != nil {
		stderr.Println(stderr.Paint(terminal.Red, "brood:"), err)
		os.Exit(exitCode(err))
	}
}

func execute(parser *kong.Kong, arguments []string) error {
	switch {
	case len(arguments) == 0:
		arguments = []string{"--help"}
	case arguments[0] == "help":
		arguments = append(arguments[1:], "--help")
	case arguments[0] == completeWord:
		_, err := fmt.Print(strings.Join(append(complete(parser.Model.Node, arguments[1:]), ""), "\n"))
		return err
	}
	command, err := parser.Parse(positionalFirst(parser, arguments))
	if err != nil {
		return misuse("%w (see --help)", err)
	}
	// The doctor reports bad settings with all else, and a shell's start-up must not trip on them.
	// Those of a traced or checked program are its own matter.
	if name := command.Selected().Name; name != "doctor" && name != "completion" && name != "trace" && name != "check" {
		if err := core.CheckSettings(); err != nil {
			return usageError{err}
		}
	}
	return command.Run()
}

// positionalFirst moves a command's positional words before its flags. People put NAME=VALUE between
// flags, and kong takes only one unbroken run of them.
func positionalFirst(parser *kong.Kong, arguments []string) []string {
	command := commandNamed(parser.Model.Node, arguments[0])
	if command == nil || command.Name == "trace" || command.Name == "check" || slices.Contains(arguments, "--") {
		return arguments
	}
	others, positional := arguments[:1:1], []string(nil)
	for i, word := range arguments[1:] {
		if flag := flagNamed(command, arguments[i]); strings.HasPrefix(word, "-") || flag != nil && !flag.IsBool() {
			others = append(others, word)
		} else {
			positional = append(positional, word)
		}
	}
	return slices.Insert(others, 1, positional...)
}

func commandNamed(root *kong.Node, name string) *kong.Node {
	for _, command := range root.Children {
		if command.Name == name {
			return command
		}
	}
	return nil
}

// flagNamed finds the flag that a word such as --kernel or -k is.
func flagNamed(command *kong.Node, word string) *kong.Flag {
	for _, flag := range command.Flags {
		if word == "--"+flag.Name || word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}
