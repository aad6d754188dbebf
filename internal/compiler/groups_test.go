package compiler_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu"
)

// These agree with testdata/groups/items.h.
const (
	inputWords  = 4096
	sharedWords = 64
	wordsEach   = 8
)

func grid(global, local, offset [3]uint64) device.Range {
	return device.Range{Dimensions: 3, Global: global, Local: local, Offset: offset}
}

func row(global, local uint64) device.Range {
	return grid([3]uint64{global, 1, 1}, [3]uint64{local, 1, 1}, [3]uint64{})
}

// All groups of these ranges have one size.
var evenRanges = []device.Range{
	row(64, 16), row(256, 128), row(450, 90),
	grid([3]uint64{16, 16, 1}, [3]uint64{8, 8, 1}, [3]uint64{}),
	grid([3]uint64{6, 10, 6}, [3]uint64{3, 5, 3}, [3]uint64{1, 2, 3}),
	grid([3]uint64{3, 64, 1}, [3]uint64{1, 32, 1}, [3]uint64{}),
	grid([3]uint64{4, 18, 2}, [3]uint64{2, 9, 2}, [3]uint64{}),
}

var oddGroups = program.Generate{CommonRanges: true, Buffers: program.UsualBuffers, LocalSize: [3]uint64{3, 5, 3}}

var loneItems = program.Generate{LoneLocalBytes: 128}

// Most local sizes here divide no vector width, and most ranges end in a smaller group.
var ranges = append([]device.Range{
	row(5, 1), row(7, 2), row(20, 3), row(40, 7), row(100, 17), row(200, 33),
	grid([3]uint64{61, 1, 1}, [3]uint64{1, 1, 1}, [3]uint64{3, 1, 0}),
	grid([3]uint64{23, 7, 1}, [3]uint64{9, 3, 1}, [3]uint64{}),
	grid([3]uint64{4, 40, 1}, [3]uint64{2, 19, 1}, [3]uint64{}),
	grid([3]uint64{32, 5, 1}, [3]uint64{16, 3, 1}, [3]uint64{}),
	grid([3]uint64{40, 4, 3}, [3]uint64{20, 2, 2}, [3]uint64{3, 5, 7}),
	grid([3]uint64{48, 1, 1}, [3]uint64{24, 1, 1}, [3]uint64{1<<31 - 20}),
	grid([3]uint64{48, 1, 1}, [3]uint64{24, 1, 1}, [3]uint64{1<<32 - 20}),
}, evenRanges...)

func rangesFor(kernel program.Kernel) []device.Range {
	local := kernel.RequiredLocalSize
	if local[0] == 0 {
		return ranges
	}
	global := [3]uint64{3 * local[0], local[1], local[2]}
	if !kernel.UniformGroups {
		global[0]--
	}
	return []device.Range{grid(global, local, [3]uint64{}), grid(global, local, [3]uint64{1<<31 - 20, 1, 2})}
}

// inVectors is what to switch off so that a kernel meets the vectorizer even if scalar code would be quicker.
const inVectors = "scalar-kernels"

func without(request program.Request, switches ...string) program.Request {
	request.Passes.Off = switches
	return request
}

// widths lists the vector widths that this machine has.
func widths() []int {
	machine := must(cpu.New(cpu.Options{}))
	defer machine.Close()
	return slices.DeleteFunc([]int{4, 8, 16}, func(lanes int) bool { return lanes > machine.Describe().Target.Lanes })
}

// outputs runs each kernel of a program, which takes an input and an output buffer, over all ranges
// that keep some promises.
func outputs(t *testing.T, options cpu.Options, request program.Request, promises program.Generate) map[string][]uint32 {
	t.Helper()
	built := load(t, options, request)
	results := map[string][]uint32{}
	for _, description := range built.Kernels {
		job := promises
		job.Module, job.Kernel = built.Module, description.Name
		if description.RequiredLocalSize[0] > 0 {
			job.LocalSize = [3]uint64{}
		}
		generated := succeed(t, program.Request{Target: built.target, Generate: &job, Passes: request.Passes})
		if report := generated.Reports[0]; report.Fallback != "" && !strings.Contains(report.Fallback, "own vectors") && slices.Contains(request.Passes.Off, inVectors) {
			t.Errorf("%s runs in %d lanes: %s", description.Name, report.Lanes, report.Fallback)
		}
		kernel := must(built.program.LoadKernel(&description, generated.Code))
		for _, items := range rangesFor(description) {
			if keeps(items, job) {
				results[outputName(description.Name, items)] = built.transform(t, kernel, items)
			}
		}
	}
	return results
}

func keeps(items device.Range, promises program.Generate) bool {
	if promises.LocalSize[0] > 0 && (items.Local != promises.LocalSize || !slices.Contains(evenRanges, items)) {
		return false
	}
	if promises.LoneLocalBytes > 0 {
		return items.Local == [3]uint64{1, 1, 1}
	}
	return !promises.CommonRanges || items.Offset[0]+items.Global[0] <= math.MaxInt32
}

func outputName(kernel string, items device.Range) string { return fmt.Sprint(kernel, " over ", items) }

var inputs = sync.OnceValue(func() []uint32 {
	words, random := make([]uint32, inputWords), rand.New(rand.NewPCG(1, 2))
	for i := range words {
		words[i] = random.Uint32()
	}
	return words
})

func newOutput(items device.Range) []uint32 {
	return make([]uint32, sharedWords+wordsEach*items.Global[0]*items.Global[1]*items.Global[2])
}

func (l *loaded) transform(t *testing.T, kernel device.Kernel, items device.Range) []uint32 {
	t.Helper()
	output := newOutput(items)
	l.launch(t, kernel, items, slices.Clone(inputs()), output)
	return output
}

func expectOutputs(t *testing.T, options cpu.Options, request program.Request, promises program.Generate, want map[string][]uint32) {
	t.Helper()
	for name, got := range outputs(t, options, request, promises) {
		if slices.Max(want[name]) == 0 {
			t.Errorf("%s wrote nothing", name)
		}
		for i := range got {
			if got[i] != want[name][i] {
				t.Fatalf("%s with %+v: word %d is %#x, not %#x", name, options, i, got[i], want[name][i])
			}
		}
	}
}

func TestSIMDAgreesWithDefault(t *testing.T) {
	for _, path := range cases(t, "testdata/groups/*.cl") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			want := outputs(t, cpu.Options{DefaultGroupCompiler: true, Lanes: 4}, buildRequest(path), program.Generate{})
			for _, lanes := range widths() {
				expectOutputs(t, cpu.Options{Lanes: lanes}, without(buildRequest(path), inVectors), program.Generate{Buffers: program.UsualBuffers}, want)
			}
			expectOutputs(t, cpu.Options{}, buildRequest(path), oddGroups, want)
			if filepath.Base(path) == "memory.cl" { // which has most uses of local memory
				expectOutputs(t, cpu.Options{Workers: 2}, without(buildRequest(path), inVectors), loneItems, want)
			}
			expectOutputs(t, cpu.Options{}, buildRequest(path), program.Generate{Tier: program.Quick}, want)
			expectOutputs(t, cpu.Options{}, buildRequest(path), program.Generate{Tier: program.Lean, CommonRanges: true, Buffers: program.UsualBuffers}, want)
		})
	}
}

// The kernels of testdata/expected leave 1 in the first word of each item that got the right result,
// so they hold the default compiler to the language too.
func TestGroupsGiveExpectedResults(t *testing.T) {
	configurations := []cpu.Options{{DefaultGroupCompiler: true, Workers: 1}, {}}
	for _, lanes := range widths() {
		configurations = append(configurations, cpu.Options{Lanes: lanes, Workers: 1})
	}
	configurations = append(configurations, cpu.Options{Workers: 3}, cpu.Options{Workers: 2})
	for _, path := range cases(t, "testdata/expected/*.cl") {
		for i, options := range configurations {
			t.Run(fmt.Sprintf("%s/%+v", filepath.Base(path), options), func(t *testing.T) {
				t.Parallel()
				var promises program.Generate
				if options.Workers == 3 {
					promises.Tier = program.Quick
				}
				if i == len(configurations)-1 {
					promises = oddGroups
				}
				for name, words := range outputs(t, options, without(buildRequest(path), inVectors), promises) {
					for i := sharedWords; i < len(words); i += wordsEach {
						if words[i] != 1 {
							t.Fatalf("%s: item %d is wrong", name, (i-sharedWords)/wordsEach)
						}
					}
				}
			})
		}
	}
}

func TestLongVectorsStayInOnePieceOnlyIfTheyFillRegisters(t *testing.T) {
	for vector, wantsGang := range map[string]bool{"uint16": false, "uchar8": true} {
		source := "kernel void k(global T *p) { T x = p[get_global_id(0)];" + strings.Repeat("x ^= x + (x >> (T)1);", 8) + "p[get_global_id(0)] = x; }"
		target := plainTarget
		target.Lanes = 8
		module := succeed(t, program.Request{Compile: &program.Compile{Source: []byte(source), Options: "-DT=" + vector}, Link: &program.Link{}}).Module
		if body := decide(t, target, program.Generate{Module: module, Kernel: "k"})[0]; body.Lanes > 8 != wantsGang {
			t.Errorf("with %s there are %d lanes", vector, body.Lanes)
		}
	}
}
