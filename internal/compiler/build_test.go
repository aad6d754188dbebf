package compiler_test

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"brood/internal/compiler"
	"brood/internal/compiler/golden"
	"brood/internal/contract/program"
	"brood/internal/contract/protocol"
	"brood/internal/device/cpu"
)

// TestBuild holds the log and the kernels' descriptions for each source in testdata/build.
func TestBuild(t *testing.T) {
	failures := map[program.Failure]string{
		program.NoFailure: "built", program.InvalidOptions: "invalid options",
		program.CompileFailed: "compile failed", program.LinkFailed: "link failed",
	}
	for _, path := range cases(t, "testdata/build/*.cl") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			response := handle(buildRequest(path))
			text := fmt.Sprintf("%s, with %d bytes of variables\n%s", failures[response.Failure], response.VariableBytes, response.Log)
			for _, kernel := range response.Kernels {
				parameters := kernel.Parameters
				kernel.Parameters = nil
				fields, _, _ := strings.Cut(fmt.Sprintf("%+v", kernel), " Wiring:")
				text += fields + "}\n" + wiringText(kernel.Wiring, response.Channels)
				for _, parameter := range parameters {
					fields, _, _ := strings.Cut(fmt.Sprintf("%+v", parameter), " Element:") // the command's tests hold that against NumPy
					text += "\t" + fields + "}\n"
				}
			}
			golden.Check(t, strings.TrimSuffix(path, ".cl")+".golden", text)
		})
	}
}

func TestAnOutlineTakesInAllCalls(t *testing.T) {
	source := `int sum(int n) { int s = 0; while (n--) s += get_local_id(0); return s; }
		kernel void straight(global int *p) { if (p[1]) *p = get_global_id(0); }
		kernel void once(global int *p) { *p = sum(1); }
		kernel void thrice(global int *p) { *p = sum(sum(sum(1))); }`
	kernels := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source)}, Link: &program.Link{}}).Kernels
	straight, once, thrice := kernels[0].Outline, kernels[1].Outline, kernels[2].Outline
	if straight.HasLoops || straight.MentionsGroups || !once.HasLoops || !once.MentionsGroups || thrice.Instructions < 2*once.Instructions {
		t.Errorf("the outlines are %+v, %+v and %+v", straight, once, thrice)
	}
}

// wiringText gives each port's channels by compute unit, as name:packet size:depth.
func wiringText(wiring program.Wiring, channels []program.Channel) (text string) {
	if wiring.AutorunUnits > 0 {
		text = fmt.Sprintf("\tautorun, in %d units\n", wiring.AutorunUnits)
	}
	for _, port := range wiring.Ports {
		text += fmt.Sprintf("\tport %s at %d, writes %v:", port.Name, port.Offset, port.Writes)
		for _, i := range port.Channels {
			text += fmt.Sprintf(" %s:%d:%d", channels[i].Name, channels[i].PacketSize, channels[i].Depth)
		}
		text += "\n"
	}
	return text
}

func compile(t *testing.T, source string) []byte {
	t.Helper()
	return succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source), Options: "-cl-std=CL2.0"}}).Module
}

func TestIncludesAreRecorded(t *testing.T) {
	directory := t.TempDir()
	text := []byte("#define ON_DISK 1\n")
	for _, name := range []string{"first", "second"} {
		if err := os.Mkdir(filepath.Join(directory, name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(directory, "second/disk.h"), text, 0o644); err != nil {
		t.Fatal(err)
	}
	response := succeed(t, program.Request{Compile: &program.Compile{
		Source:    []byte("#include <disk.h>\n#include \"a/memory.h\"\nconstant int sum = ON_DISK + IN_MEMORY;"),
		Headers:   map[string][]byte{"a/memory.h": []byte(`#include "sibling.h"`), "a/sibling.h": []byte("#define IN_MEMORY 2")},
		Options:   "-I first -Isecond",
		Directory: directory,
	}})
	if len(response.Includes) != 1 || response.Includes[filepath.Join(directory, "second/disk.h")] != sha256.Sum256(text) {
		t.Errorf("read %v, want second/disk.h alone", response.Includes)
	}
	if !slices.Contains(response.Lookups, program.Lookup{Path: "first/disk.h"}) {
		t.Errorf("sought %v, want first/disk.h in vain among them", response.Lookups)
	}
}

func TestOnlyExpandingTheClockIsVolatile(t *testing.T) {
	for source, want := range map[string]bool{
		"#define NOW __TIME__\nconstant char now[] = NOW;":     true,
		"#define NOW __TIME__\nconstant char now[] = \"NOW\";": false,
	} {
		if got := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source)}}).Volatile; got != want {
			t.Errorf("%q: volatile is %v", source, got)
		}
	}
}

func TestBlocksSurviveSeparateCompilation(t *testing.T) {
	const launcher = `static void launch(global int *p) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ p[%d] = %d; }); }`
	library := succeed(t, program.Request{Link: &program.Link{
		Options: "-create-library",
		Modules: [][]byte{compile(t, fmt.Sprintf(launcher, 1, 20)+"extern global int last; kernel void other(global int *p) { launch(p); p[2] = last; }")},
	}})
	if !library.Library {
		t.Error("the link made no library")
	}
	caller := compile(t, fmt.Sprintf(launcher, 0, 10)+
		"global int last = 30; kernel void other(global int *); kernel void k(global int *p) { launch(p); other(p); }")
	built := load(t, cpu.Options{}, program.Request{Link: &program.Link{Modules: [][]byte{caller, library.Module}}})
	if len(built.Kernels) != 2 || built.Kernels[0].Name != "k" {
		t.Fatalf("got the kernels %+v, want k and other", built.Kernels)
	}
	var got [3]int32
	built.run(t, &built.Kernels[0], 1, 1, &got)
	if got != [3]int32{10, 20, 30} {
		t.Errorf("got %v", got)
	}
}

func TestBadRequests(t *testing.T) {
	module := compile(t, "int f(int x) { return x; } kernel void k(void) {}")
	link := func(modules ...[]byte) program.Request { return program.Request{Link: &program.Link{Modules: modules}} }
	generate := func(module []byte, kernel string) program.Request {
		return program.Request{Generate: &program.Generate{Module: module, Kernel: kernel}}
	}
	for _, test := range []struct {
		request program.Request
		failure program.Failure
		words   string
	}{
		{program.Request{}, program.CompileFailed, "no job"},
		{program.Request{Target: program.Target{Architecture: "vax"}, Link: &program.Link{}}, program.LinkFailed, "vax"},
		{link(), program.LinkFailed, "no program"},
		{link(module, module), program.LinkFailed, "multiply defined"},
		{link(module, compile(t, "float f(float); kernel void g(void) { f(1); }")), program.LinkFailed, "'g' calls 'f'"},
		{link(module[:len(module)/2]), program.InvalidModule, "damaged"},
		{generate(nil, "k"), program.InvalidModule, "no module"},
		{generate(module[:len(module)/2], "k"), program.InvalidModule, "damaged"},
		{generate(module, "f"), program.GenerateFailed, "no kernel 'f'"},
	} {
		if response := handle(test.request); response.Failure != test.failure || !strings.Contains(response.Log, test.words) {
			t.Errorf("got failure %d and %q, want %d and %q", response.Failure, response.Log, test.failure, test.words)
		}
	}
}

func TestServeAnswersEachRequestInTurn(t *testing.T) {
	var requests, responses bytes.Buffer
	for _, options := range []string{"-bad\xff", ""} {
		requests.Write(must(cbor.Marshal(program.Request{Target: plainTarget, Compile: &program.Compile{Options: options}})))
	}
	if err := protocol.Serve(&requests, &responses, compiler.Compiler{}.Handle); err != nil {
		t.Fatal(err)
	}
	decoder := cbor.NewDecoder(&responses)
	for _, want := range []program.Failure{program.InvalidOptions, program.NoFailure} {
		var response program.Response
		if err := decoder.Decode(&response); err != nil || response.Failure != want {
			t.Errorf("got failure %d and %v, want %d", response.Failure, err, want)
		}
	}
}

func TestDumpShowsEachPassAndTheObjectExportsTheKernel(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "dump")
	response := compiler.Compiler{DumpFolder: folder}.Handle(program.Request{
		Target:   plainTarget,
		Generate: &program.Generate{Module: compile(t, "kernel void k(global int *p) { *p = 1; }"), Kernel: "k"},
	})
	for _, pattern := range []string{"k.000-input.ll", "k.*-inline.ll", "k.*-work-groups.ll", "k.s"} {
		if len(must(filepath.Glob(filepath.Join(folder, pattern)))) != 1 {
			t.Errorf("no %s; the log is %q", pattern, response.Log)
		}
	}
	symbols := must(must(elf.NewFile(bytes.NewReader(response.Code))).Symbols())
	if !slices.ContainsFunc(symbols, func(symbol elf.Symbol) bool { return symbol.Name == "kernel.k" }) {
		t.Errorf("no kernel.k among %v", symbols)
	}
}
