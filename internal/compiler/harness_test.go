package compiler_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"brood/internal/compiler"
	"brood/internal/contract/checking"
	"brood/internal/contract/feature"
	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu"
	"brood/internal/device/cpu/native"
	"brood/internal/toolchain/client"
)

var plainTarget = program.Target{Architecture: "x86-64", Language: feature.StreamingNames(), Lanes: 4}

var (
	verifies     = flag.Bool("verify-passes", true, "verify the IR after each pass, LLVM's included")
	compilerPath = flag.String("other-compiler", "", "a brood-compile to take the requests, which under emulation is far quicker")
	otherProcess = sync.OnceValue(func() *client.Pool { return client.NewPool(*compilerPath, 10*time.Minute) })
)

func handle(request program.Request) program.Response {
	if request.Target.Architecture == "" {
		request.Target = plainTarget
	}
	request.Passes.Verify = *verifies
	if *compilerPath != "" {
		request.Target.Runtime = native.ABI()
		return *must(otherProcess().Do(&request))
	}
	return compiler.Compiler{}.Handle(request)
}

func succeed(t *testing.T, request program.Request) program.Response {
	t.Helper()
	response := handle(request)
	if response.Failure != program.NoFailure {
		t.Fatalf("failure %d:\n%s", response.Failure, response.Log)
	}
	return response
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cases(t *testing.T, pattern string) []string {
	t.Helper()
	paths := must(filepath.Glob(pattern))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return paths
}

var optionsLine = regexp.MustCompile(`^// Options: (.*)`)

// buildRequest builds a file as OpenCL C 2.0, unless its first line gives other options.
func buildRequest(path string) program.Request {
	source := &program.Compile{Source: must(os.ReadFile(path)), FileName: path, Options: "-cl-std=CL2.0"}
	if match := optionsLine.FindSubmatch(source.Source); match != nil {
		source.Options = string(match[1])
	}
	return program.Request{Compile: source, Link: &program.Link{}}
}

// optimisedCode returns the IR from which a kernel's machine code is made.
func optimisedCode(t *testing.T, built program.Response, target program.Target, kernel string) (string, program.Response) {
	t.Helper()
	folder := t.TempDir()
	response := compiler.Compiler{DumpFolder: folder}.Handle(program.Request{
		Target: target, Generate: &program.Generate{Module: built.Module, Kernel: kernel},
	})
	if response.Failure != program.NoFailure {
		t.Fatal(response.Log)
	}
	return string(must(os.ReadFile(must(filepath.Glob(filepath.Join(folder, "*-optimise.ll")))[0]))), response
}

// loaded is a program on a CPU device of its own.
type loaded struct {
	program.Response
	device  *cpu.Device
	target  program.Target
	program device.Program
	queue   device.Object
	// mayDiverge is set if the source says that it is meant to.
	mayDiverge bool
}

func load(t *testing.T, options cpu.Options, request program.Request) *loaded {
	t.Helper()
	l := &loaded{device: must(cpu.New(options))}
	t.Cleanup(l.device.Close)
	l.target = l.device.Describe().Target
	request.Target = l.target
	l.mayDiverge = request.Compile != nil && bytes.Contains(request.Compile.Source, []byte(leavesItsGroup))
	l.Response = succeed(t, request)
	var variables []byte
	if l.VariableBytes > 0 {
		variables = l.generate(t, "")
	}
	l.program = must(l.device.Load(variables))
	t.Cleanup(l.program.Release)
	l.queue = must(l.device.NewQueue(1<<16, false))
	t.Cleanup(l.queue.Release)
	return l
}

func (l *loaded) generate(t *testing.T, kernel string) []byte {
	t.Helper()
	return succeed(t, program.Request{Target: l.target, Generate: &program.Generate{Module: l.Module, Kernel: kernel}}).Code
}

// run launches a kernel whose only argument is a buffer, and updates data from it.
func (l *loaded) run(t *testing.T, kernel *program.Kernel, items, groupSize uint64, data any) {
	t.Helper()
	l.launch(t, must(l.program.LoadKernel(kernel, l.generate(t, kernel.Name))), row(items, groupSize), data)
}

// launch passes a buffer for each of some data, and updates the data from them.
func (l *loaded) launch(t *testing.T, kernel device.Kernel, items device.Range, data ...any) {
	t.Helper()
	var arguments []byte
	for _, contents := range data {
		size := uint64(binary.Size(contents))
		memory := must(l.device.Allocate(size))
		bytes := must(memory.Map(0, size, program.ReadWrite))
		must(binary.Encode(bytes, binary.NativeEndian, contents))
		defer func() {
			must(binary.Decode(bytes, binary.NativeEndian, contents))
			memory.Release()
		}()
		arguments = binary.NativeEndian.AppendUint64(arguments, memory.Address())
	}
	done := make(chan device.Result, 1)
	l.device.Start(&device.Launch{
		Kernel: kernel, Range: items, Arguments: arguments, DefaultQueue: l.queue, Output: io.Discard, Notify: func(string) {},
	}, func(result device.Result) { done <- result })
	if err := (<-done).Err; err != nil && (!l.mayDiverge || !isOnlyDivergence(err)) {
		t.Fatalf("over %v: %v", items, err)
	}
}

func isOnlyDivergence(err error) bool {
	found, hasFindings := errors.AsType[*checking.Error](err)
	return hasFindings && found.Failure == nil && !slices.ContainsFunc(found.Findings, func(f checking.Finding) bool { return f.Kind != checking.Divergence })
}
