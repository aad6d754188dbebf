package compiler_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brood/internal/compiler/pass"
	"brood/internal/contract/checking"
	"brood/internal/contract/program"
	"brood/internal/device/cpu"
)

var (
	randomKernels = flag.Int("random-kernels", 300, "how many random kernels to hold against plain C")
	onlyChecked   = flag.Bool("only-checked", false, "run each random kernel with checks, and in no other way")
	firstSeed     = flag.Int("first-seed", 0, "the seed of the first random kernel")
)

func TestRandomKernelsAgreeWithPlainC(t *testing.T) {
	checkRandomKernels(t, *randomKernels, randomKernel)
}

// The oracle is each kernel as plain C under the system's compiler, so it shares nothing with Brood, LLVM included.
func checkRandomKernels(t *testing.T, count int, write func(seed int) string) {
	const batchSize = 50
	runner := filepath.Join(t.TempDir(), "oracle.o")
	runCommand(t, nil, "gcc", "-c", "-O2", "-Wall", "-Wextra", "-Werror", "-o", runner, "testdata/random/oracle.c")
	for first, end := *firstSeed, *firstSeed+count; first < end; first += batchSize {
		t.Run(fmt.Sprint("from", first), func(t *testing.T) {
			t.Parallel()
			var sources []string
			for seed := first; seed < min(first+batchSize, end); seed++ {
				sources = append(sources, write(seed))
			}
			for i, want := range runAsPlainC(t, runner, first, sources) {
				t.Run(fmt.Sprint("seed", first+i), func(t *testing.T) { checkRandomKernel(t, first+i, sources[i], want) })
			}
		})
	}
}

// The widths take turns, few kernels get the version of one lane, half are compiled for a local size, half lack
// one optional pass, and the default compiler takes turns with the quick tier, and gets a quarter unoptimised.
func checkRandomKernel(t *testing.T, seed int, source string, want map[string][]uint32) {
	defer func() {
		if t.Failed() {
			t.Log(source)
		}
	}()
	request := func(options string) program.Request {
		return program.Request{Link: &program.Link{}, Compile: &program.Compile{
			Source: []byte("#include \"kernel.h\"\n" + source), Options: "-cl-std=CL2.0 -w " + options,
			Headers: map[string][]byte{"kernel.h": must(os.ReadFile("testdata/random/kernel.h"))},
		}}
	}
	promises, widths := program.Generate{CommonRanges: seed%8 != 0, Buffers: program.UsualBuffers &^ []program.BufferPromises{program.UsualBuffers, program.SmallBuffers, program.SeparateBuffers, 0, 0, 0, 0}[seed%7]}, widths()
	if seed%2 == 1 {
		promises.LocalSize = evenRanges[seed/2%len(evenRanges)].Local
	}
	if seed%12 == 2 {
		promises = loneItems
	}
	random, off := rand.New(rand.NewPCG(uint64(seed), 1)), []string{}
	if random.IntN(8) > 0 {
		off = append(off, inVectors)
	}
	if switches := pass.Switches(); random.IntN(2) == 0 {
		off = append(off, switches[random.IntN(len(switches))])
	}
	for level, isDue := range map[checking.Level]bool{checking.Full: *onlyChecked || seed%23 == 0, checking.Bounds: *onlyChecked && seed%5 == 1 || seed%23 == 1} {
		if isDue {
			expectOutputs(t, cpu.Options{Lanes: widths[seed/3%len(widths)], Check: level}, without(request(""), off...), promises, want)
		}
	}
	if *onlyChecked {
		return
	}
	if random.IntN(4) == 0 {
		promises.Tier = program.Lean
	}
	expectOutputs(t, cpu.Options{Lanes: widths[seed/3%len(widths)]}, without(request(""), off...), promises, want)
	plain := program.Generate{Tier: []program.Tier{program.Quick, program.Tuned}[random.IntN(2)]}
	expectOutputs(t, cpu.Options{DefaultGroupCompiler: true, Lanes: 4}, request([]string{"", "", "", "-cl-opt-disable"}[seed/8%4]), plain, want)
}

// runAsPlainC returns what each of some kernels, whose seeds are consecutive, writes over each range.
func runAsPlainC(t *testing.T, runner string, firstSeed int, sources []string) []map[string][]uint32 {
	text, table := "#include \"oracle.h\"\n#include \"kernel.h\"\n"+strings.Join(sources, ""), ""
	for i := range sources {
		table += fmt.Sprintf("k%d, ", firstSeed+i)
	}
	oracle := filepath.Join(t.TempDir(), "oracle")
	runCommand(t, []byte(text+"kernel_function *const kernels[] = {"+table+"0};\n"), "gcc", runner, "-o", oracle,
		"-w", "-Wno-psabi", "-fsigned-char", "-ffp-contract=off", "-Itestdata/random", "-xc", "-")
	input := must(binary.Append(nil, binary.NativeEndian, inputs()))
	for _, items := range ranges {
		input = must(binary.Append(input, binary.NativeEndian, [][3]uint64{items.Global, items.Local, items.Offset}))
	}
	written, results := bytes.NewReader(runCommand(t, input, oracle)), make([]map[string][]uint32, len(sources))
	for i := range results {
		results[i] = map[string][]uint32{}
		for _, items := range ranges {
			words := newOutput(items)
			if err := binary.Read(written, binary.NativeEndian, words); err != nil {
				t.Fatal(err)
			}
			results[i][outputName(fmt.Sprint("k", firstSeed+i), items)] = words
		}
	}
	return results
}

func runCommand(t *testing.T, input []byte, name string, arguments ...string) []byte {
	t.Helper()
	var problems strings.Builder
	command := exec.CommandContext(t.Context(), name, arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &problems
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &problems)
	}
	return output
}
