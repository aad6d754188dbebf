package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"brood/internal/command/icd"
	"brood/internal/device/trace"
	"brood/internal/quantity"
	"brood/internal/runtime/core"
)

type traceCommand struct {
	Output  string   `short:"o" default:"trace.json" placeholder:"FILE" help:"The trace to write. The default is ${default}."`
	From    string   `placeholder:"FOLDER" help:"Run nothing, and merge the traces that BROOD_TRACE has left in a folder."`
	Program []string `arg:"" optional:"" passthrough:"partial" help:"The program and its arguments."`
}

// Help is the long description that kong shows.
func (*traceCommand) Help() string {
	return `The trace has the builds, commands, child launches and pipe stalls of the program and of all that it starts. Perfetto (ui.perfetto.dev) opens it. A summary goes to standard error, and the exit code is the program's.

Examples:

	brood trace -- python3 examples/python/quicksort.py
	brood trace -o sort.json -- brood run examples/quicksort.cl keys=3,1,2 count=3`
}

// Run runs the program, and merges the traces of its processes.
func (c *traceCommand) Run() error {
	if len(c.Program) > 0 && c.Program[0] == "--" {
		c.Program = c.Program[1:]
	}
	if (c.From == "") == (len(c.Program) == 0) {
		return misuse("name either a program, as in 'brood trace -- PROGRAM', or a folder with --from")
	}
	if err := checkWritable(c.Output); err != nil {
		return usageError{err}
	}
	if c.From != "" {
		return c.merge(c.From, fmt.Errorf("%s holds no traces", c.From))
	}
	folder, err := scratchFolder("brood-trace-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	status, err := runOnBrood(c.Program, folder, os.Stdout, "BROOD_TRACE="+folder)
	if err != nil {
		return err
	}
	err = c.merge(folder, errors.New("no process used Brood, so there is no trace; 'brood doctor' checks what the loader sees"))
	if status != 0 {
		return errors.Join(statusError(status), err)
	}
	return err
}

// runOnBrood runs a program with some more variables, and returns its exit code as a shell would give it. The folder is for scratch.
func runOnBrood(words []string, folder string, output *os.File, variables ...string) (int, error) {
	program := exec.Command(words[0], words[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, output, os.Stderr
	program.Env = append(os.Environ(), variables...)
	if offerBrood(folder) {
		program.Env = append(program.Env, "OCL_ICD_VENDORS="+folder+"/")
	}
	// A terminal sends the first two to the program as well. Either way, the trace is still written.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	defer close(signals)
	defer signal.Stop(signals)
	if err := program.Start(); err != nil {
		return 0, usageError{err}
	}
	go func() {
		for caught := range signals {
			if caught == syscall.SIGTERM || caught == syscall.SIGHUP {
				_ = program.Process.Signal(caught) // it may have ended
			}
		}
	}()
	if err := program.Wait(); program.ProcessState == nil {
		return 0, err
	}
	if status, ok := program.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return program.ProcessState.ExitCode(), nil
}

// scratchFolder has an absolute path, since the program may change its directory.
func scratchFolder(prefix string) (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, prefix)
}

// offerBrood makes a folder of .icd files that names only this build, unless the user has chosen platforms.
func offerBrood(folder string) bool {
	library, found := icd.ShimBeside(core.CompilerPath())
	if !found || os.Getenv("OCL_ICD_VENDORS") != "" {
		return false
	}
	return os.WriteFile(filepath.Join(folder, icd.FileName), []byte(library+"\n"), 0o600) == nil
}

func (c *traceCommand) merge(folder string, ifEmpty error) error {
	files, err := trace.Files(folder)
	switch {
	case err != nil:
		return usageError{err}
	case len(files) == 0:
		return ifEmpty
	case slices.ContainsFunc(files, func(file string) bool { return isSameFile(file, c.Output) }):
		return misuse("the output would replace one of the traces, %s", c.Output)
	}
	out, err := os.Create(c.Output)
	if err != nil {
		return err
	}
	merged, err := trace.Merge(out, files)
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	processes := quantity.Counted(uint64(merged.Processes), "process")
	stderr.Println(merged.Text() + fmt.Sprintf("The trace of %s is %s. Open it at https://ui.perfetto.dev.", processes, c.Output))
	return nil
}
