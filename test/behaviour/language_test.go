package behaviour

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"brood/internal/device/cpu"
	"brood/internal/runtime/core"
)

// The compiler's own tests run the kernels of this folder on the CPU.
const compilerTests = "../../internal/compiler/testdata"

var optionsLine = regexp.MustCompile(`^// Options: (.*)`)

// eachKernel builds each file as OpenCL C 2.0, unless its first line gives other options, and
// visits its kernels in the order of their source.
func eachKernel(t *testing.T, pattern string, devices []*core.Device, visit func(r *rig, kernel string)) {
	paths := must(filepath.Glob(filepath.Join(compilerTests, pattern)))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			options := "-cl-std=CL2.0"
			if match := optionsLine.FindSubmatch(must(os.ReadFile(path))); match != nil {
				options = string(match[1])
			}
			r := newEmptyRig(t, devices...)
			r.deviceQueue(false).MakeDefault()
			if err := r.build(path, options); err != nil {
				t.Fatal(err)
			}
			for _, kernel := range must(r.program.Kernels()) {
				visit(r, kernel.Name)
			}
		})
	}
}

func TestGPUPassesTheLanguagesChecks(t *testing.T) {
	eachKernel(t, "run/*.cl", []*core.Device{plainGPU(t)}, (*rig).expectChecksToPass)
}

func (r *rig) expectChecksToPass(kernel string) {
	results := r.results(kernel, line(24, 12), 256) // as in check.h
	if checks, failedLine := results[0], results[1]; checks == 0 || failedLine != 0 {
		r.Errorf("%s made %d checks, and the line that failed is %d", kernel, checks, failedLine)
	}
}

// These agree with items.h.
const inputWords, sharedWords, wordsEach = 4096, 64, 8

// Most of these have groups that are no whole number of warps, and end in a smaller group.
var groupRanges = []core.NDRange{
	line(7, 2), line(200, 33), line(256, 128),
	{Global: []uint64{23, 7}, Local: []uint64{9, 3}},
	{Global: []uint64{40, 4, 3}, Local: []uint64{20, 2, 2}, Offset: []uint64{3, 5, 7}},
	{Global: []uint64{48}, Local: []uint64{24}, Offset: []uint64{1<<32 - 20}},
}

func (r *rig) rangesFor(name string) []core.NDRange {
	kernels := must(r.program.Kernels())
	for i := range kernels {
		if local := kernels[i].RequiredLocalSize; kernels[i].Name == name && local[0] > 0 {
			return []core.NDRange{{Global: []uint64{3 * local[0], local[1], local[2]}, Local: local[:]}}
		}
	}
	return groupRanges
}

func itemsOf(extent core.NDRange) int {
	items := 1
	for _, size := range extent.Global {
		items *= int(size)
	}
	return items
}

func (r *rig) transform(kernel string, extent core.NDRange) []int32 {
	random := rand.New(rand.NewPCG(1, 2))
	out := make([]int32, sharedWords+wordsEach*itemsOf(extent))
	r.run(kernel, extent, series(inputWords, func(int) int { return int(random.Uint32()) }), out)
	return out
}

func (r *rig) expectAllItemsRight(kernel string, extent core.NDRange) {
	out := r.transform(kernel, extent)[sharedWords:]
	if wrong := slices.IndexFunc(series(itemsOf(extent), func(i int) int { return int(out[i*wordsEach]) }), func(word int32) bool { return word != 1 }); wrong >= 0 {
		r.Errorf("%s over %v: item %d is wrong", kernel, extent, wrong)
	}
}

func TestGPUGivesExpectedResultsInGroups(t *testing.T) {
	// A GPU runs the smaller groups at the edges of a range after all others, so a group can wait
	// for the one before it only in a row.
	rows := slices.DeleteFunc(slices.Clone(groupRanges), func(extent core.NDRange) bool { return len(extent.Global) > 1 })
	// These spin with no atomic, so a GPU need not let the item that they wait for run.
	mayHang := []string{"with_plain_loads_and_a_fence", "by_copying_a_volatile_struct"}
	for file, extents := range map[string][]core.NDRange{"barriers.cl": groupRanges, "sub_group_functions.cl": groupRanges, "work_group_functions.cl": groupRanges, "waiting.cl": rows} {
		eachKernel(t, "expected/"+file, []*core.Device{plainGPU(t)}, func(r *rig, kernel string) {
			if slices.Contains(mayHang, kernel) {
				return
			}
			for _, extent := range extents {
				r.expectAllItemsRight(kernel, extent)
			}
		})
	}
}

func TestGPUAgreesWithTheCPU(t *testing.T) {
	inOrderOnlyOnTheCPU := []string{"atomics", "rounding_in_sub_groups"}
	gpu, oracle := plainGPU(t), anyCPU(t)
	eachKernel(t, "groups/*.cl", []*core.Device{gpu, oracle}, func(r *rig, kernel string) {
		if slices.Contains(inOrderOnlyOnTheCPU, kernel) {
			return
		}
		for _, extent := range r.rangesFor(kernel) {
			r.use(oracle)
			want := r.transform(kernel, extent)
			r.use(gpu)
			expectEqual(r, "the results of "+kernel, r.transform(kernel, extent), want)
		}
	})
}

// anyCPU is the GPU's companion and oracle, so it opens under -gpu-only too.
func anyCPU(t *testing.T) *core.Device {
	return openCPU(t, cpu.Options{DefaultGroupCompiler: true})
}
