package spirv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

const kernel = `
OpCapability Addresses
OpCapability Kernel
HEADER
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
DECORATIONS
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 0
%float = OpTypeFloat 32
%global = OpTypePointer CrossWorkgroup %int
%private = OpTypePointer Function %int
%signature = OpTypeFunction %void %global
%zero = OpConstant %int 0
%real = OpConstant %float 1
TYPES
%k = OpFunction %void None %signature
%out = OpFunctionParameter %global
%entry = OpLabel
BODY
OpReturn
OpFunctionEnd`

func pipeThrough(t testing.TB, input []byte, command string) []byte {
	t.Helper()
	var log bytes.Buffer
	words := strings.Fields(command)
	tool := exec.Command(words[0], words[1:]...)
	tool.Stdin, tool.Stderr = bytes.NewReader(input), &log
	output, err := tool.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &log)
	}
	return output
}

const assembler = "spirv-as --target-env spv1.4 -o - -"

// kernelWith assembles `kernel` with some lines, each of which begins with the name of its part.
func kernelWith(t testing.TB, lines string) []byte {
	parts := map[string]string{}
	for line := range strings.Lines(lines) {
		part, instruction, _ := strings.Cut(line, " ")
		parts[part] += instruction
	}
	text := regexp.MustCompile(`(?m)^[A-Z]+$`).ReplaceAllStringFunc(kernel, func(part string) string { return parts[part] })
	return pipeThrough(t, []byte(text), assembler)
}

func translated(t testing.TB, source []byte, options string) []byte {
	bitcode := pipeThrough(t, source, "clang-15 -target spir64 -cl-std=CL2.0 -c -emit-llvm -o - "+options+" -x cl -")
	return pipeThrough(t, bitcode, "llvm-spirv-15 -o - -")
}

func read(t *testing.T, module []byte) (llvm.Module, error) {
	context := llvm.NewContext()
	t.Cleanup(context.Dispose)
	return Read(context, module, Options{})
}

func mustRead(t *testing.T, module []byte) llvm.Module {
	t.Helper()
	result, err := read(t, module)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expectRefusal(t *testing.T, module []byte, words string) {
	t.Helper()
	if _, err := read(t, module); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want an error with %q", err, words)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/refused.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		expectRefusal(t, kernelWith(t, string(file.Data)), file.Name)
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	module := kernelWith(t, "BODY OpStore %out %zero\n")
	mustRead(t, module)
	for length := 4; length < len(module); length++ {
		// What ends between the memory model and the first entry point is a whole module, with nothing in it.
		if result, err := read(t, module[:length]); err == nil && len(slices.Collect(result.Functions())) > 0 {
			t.Errorf("the first %d of %d bytes are taken", length, len(module))
		}
	}
	expectRefusal(t, module[:len(module)-4], "cut short")
	expectRefusal(t, module[:len(module)-14], "cut short")
}

func TestEitherByteOrderIsRead(t *testing.T) {
	module := kernelWith(t, "BODY OpStore %out %zero\n")
	swapped := slices.Clone(module)
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	if got, want := mustRead(t, swapped).String(), mustRead(t, module).String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheHeadersClaimsAllocateNothing(t *testing.T) {
	module := kernelWith(t, "")
	allocated := func(bound uint32) int64 {
		binary.LittleEndian.PutUint32(module[12:], bound)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		mustRead(t, module)
		runtime.ReadMemStats(&after)
		return int64(after.TotalAlloc - before.TotalAlloc)
	}
	if small, large := allocated(100), allocated(1<<22-1); large > 2*small {
		t.Errorf("a larger bound takes %d bytes, not %d", large, small)
	}
	binary.LittleEndian.PutUint32(module[12:], 1<<22)
	expectRefusal(t, module, "claims 4194304 ids, and the limit is 4194303")
}

// chain has a line for each step from 1, in which %[1]d is its number and %[2]d that of the one before.
func chain(steps int, format string) (lines string) {
	for i := range steps {
		lines += fmt.Sprintf(format+"\n", i+1, i)
	}
	return lines
}

func TestNestingAndExpansionHaveLimits(t *testing.T) {
	structs := func(depth int, members string) []byte {
		return kernelWith(t, "TYPES %t0 = OpTypeInt 8 0\n"+chain(depth, "TYPES %%t%[1]d = OpTypeStruct "+members))
	}
	mustRead(t, structs(maxNesting, "%%t%[2]d"))
	expectRefusal(t, structs(maxNesting+1, "%%t%[2]d"), "nested more than 255 deep")
	expectRefusal(t, structs(40, "%%t%[2]d %%t%[2]d"), "more than 65536 parts")
	expectRefusal(t, kernelWith(t, "TYPES %c0 = OpSpecConstant %int 1\n"+chain(maxNesting+1, "TYPES %%c%[1]d = OpSpecConstantOp %%int IAdd %%c%[2]d %%c%[2]d")), "nested more than 255 deep")
	expectRefusal(t, kernelWith(t, "TYPES %most = OpConstant %int 65536\nTYPES %large = OpTypeArray %int %most\nTYPES %a0 = OpConstantNull %large\n"+
		chain(1000, "BODY %%a%[1]d = OpCompositeInsert %%large %%zero %%a%[2]d %[1]d")), "the module expands to over")
}

func TestAChildGetsOnlyTheCapturesThatItReads(t *testing.T) {
	const source = `
		#define LAUNCH(...) enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ __VA_ARGS__; })
		global int counter;
		typedef struct { int items[6]; } Table;
		kernel void none() { LAUNCH(counter++); }
		kernel void two(global int *out, int x) { LAUNCH(*out = x); }
		kernel void indexed(Table table) { LAUNCH(counter = table.items[counter]); }`
	for _, level := range []string{"-O0", "-O2"} {
		module := mustRead(t, translated(t, []byte(source), level))
		for name, want := range map[string]string{"none.block": "0", "two.block": "12", "indexed.block": "40"} {
			if got, _ := module.Function(name).Attributes().Text(portable.BlockKernel); got != want {
				t.Errorf("at %s, %s takes %s bytes, not %s", level, name, got, want)
			}
		}
		if kernels, variables := portable.Kernels(module), portable.Variables(module); len(kernels) != 3 || len(variables) != 1 {
			t.Errorf("at %s there are the kernels %v and the variables %v", level, kernels, variables)
		}
	}
}
