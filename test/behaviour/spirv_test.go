package behaviour

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"math/bits"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"brood/internal/runtime/core"
)

var allAsSPIRV = flag.String("spirv", "", "make SPIR-V of every program, at O0 or O2, and skip what the producers refuse")

var spirvSubtest = regexp.MustCompile(`^TestAsSPIRV/(O[02])/`)

// spirvLevel is how much Clang optimises the test's SPIR-V, or empty if the test builds source.
func (r *rig) spirvLevel() string {
	if match := spirvSubtest.FindStringSubmatch(r.Name()); match != nil {
		return match[1]
	}
	return *allAsSPIRV
}

const spirvExtensions = "+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max," +
	"+SPV_INTEL_subgroups,+SPV_KHR_subgroup_rotate,+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product"

var translations sync.Map

// translate runs Debian's producers, which share no code with Brood's front end.
func (r *rig) translate(path, options, level string) []byte {
	key := [3]string{path, options, level}
	if module, isMade := translations.Load(key); isMade {
		return module.([]byte)
	}
	var module []byte
	for _, words := range [][]string{
		slices.Concat(strings.Fields("clang-15 -target spir64 -include testdata/spirv.h -fno-vectorize -fno-slp-vectorize -c -emit-llvm -o -"),
			strings.Fields(strings.ReplaceAll(options+" ", "-g ", "-gline-tables-only ")), []string{"-" + level, path}),
		{"llvm-spirv-15", "--spirv-ext=" + spirvExtensions, "-o", "-", "-"},
	} {
		var log bytes.Buffer
		var err error
		command := exec.Command(words[0], words[1:]...)
		command.Stdin, command.Stderr = bytes.NewReader(module), &log
		if module, err = command.Output(); err != nil && *allAsSPIRV != "" {
			r.Skipf("%s refuses %s: %.300s", words[0], path, &log)
		} else if err != nil {
			r.Fatalf("%s on %s: %v\n%.500s", words[0], path, err, &log)
		}
	}
	translations.Store(key, module)
	return module
}

func needProducers(t *testing.T) {
	if *gpuOnly {
		t.Skip("a machine with a GPU need not have the producers of SPIR-V")
	}
}

func TestAsSPIRV(t *testing.T) {
	needProducers(t)
	for level, tests := range map[string][]func(*testing.T){
		"O0": { // the translator refuses what Clang makes of these at O2
			TestSmallChildrenEachHaveTheirOwnRange, TestLinksOfAChainWaitForDescendantsAndPassOnFailure,
			TestChildrenGetTheirCapturesRangesAndLocalMemory, TestChildrenStartAfterTheirParentWhateverTheFlag, TestChildrenWaitForTheirWholeGroup,
			TestChainsAndTreesRunWhole, TestFullQueueRefusesMoreAndLosesNothing, TestLaunchesThatWaitForEachOtherFinish, TestBadOperandsGiveTheSpecsCodes,
			TestFailuresReachTheHostAndStopOnlyWhatDependsOnThem, TestProfileOfAChildIncludesItsDescendants,
		},
		"O2": {
			TestBatchLargerThanARoundRunsWhole, TestChildrenThatABatchCannotHoldStillRun,
			TestPipeBehavesLikeItsModel, TestOneItemFillsAndDrainsAPipeExactly, TestLoopingItemsShareTheEndsOfPipes, TestFixedRateCallsMoveEachPacketOnce,
			TestKernelsMeasureImages, TestImagesAreUsedAsHalves,
		},
	} {
		for _, test := range tests {
			_, name, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name(), ".Test")
			t.Run(level+"/"+name, test)
		}
	}
}

func TestBlocksFromSPIRV(t *testing.T) {
	needProducers(t)
	eachDevice(t, func(t *testing.T, open opener) {
		for _, file := range []string{"called_blocks.cl", "enqueued_blocks.cl"} {
			r := newEmptyRig(t, open(t))
			r.deviceQueue(false).MakeDefault()
			r.buildIL(r.translate(filepath.Join(compilerTests, "run", file), "-cl-std=CL2.0", "O0"), nil)
			for _, kernel := range must(r.program.Kernels()) {
				r.expectChecksToPass(kernel.Name)
			}
		}
	})
}

func TestBuiltInsGiveTheSameFromSPIRV(t *testing.T) {
	needProducers(t)
	const path, options, wordsEach = "testdata/library.cl", "-cl-std=CL2.0", 256
	extent := core.NDRange{Global: []uint64{23, 5}, Local: []uint64{10, 3}, Offset: []uint64{3, 9}}
	random := rand.New(rand.NewPCG(1, 2))
	in := series(2*itemsOf(extent), func(int) int { return int(random.Uint32()) })
	source := newEmptyRig(t, plainCPU(t))
	check(source.build(path, options))
	r := newEmptyRig(t, source.device)
	r.buildIL(r.translate(path, options, "O0"), nil)
	for _, kernel := range []string{"integers", "reals", "groups"} {
		got, want := r.results(kernel, extent, wordsEach*itemsOf(extent), in), source.results(kernel, extent, wordsEach*itemsOf(extent), in)
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("result %d of item %d of %s is %#x, not %#x", i%wordsEach, i/wordsEach, kernel, got[i], want[i])
			}
		}
	}
}

func (r *rig) buildIL(module []byte, constants map[uint32][]byte) {
	r.program = must(r.context.NewProgramFromIL(core.Source{Text: module}))
	r.Cleanup(r.program.Release)
	for id, value := range constants {
		check(r.program.Specialize(id, value))
	}
	check(r.program.Build(nil, ""))
}

func assemble(t *testing.T, file string) []byte {
	needProducers(t)
	return must(exec.Command("spirv-as", "--target-env", "spv1.4", "-o", "-", "testdata/"+file).Output())
}

func TestInstructionsThatOnlySPIRVHas(t *testing.T) {
	module := assemble(t, "instructions.spvasm")
	eachDevice(t, func(t *testing.T, open opener) {
		r := newEmptyRig(t, open(t))
		r.deviceQueue(false).MakeDefault()
		r.buildIL(module, map[uint32][]byte{7: {21, 0, 0, 0}})
		r.expect("numbers", oneItem, []int32{2, 1, 16, 1, -21, 2, -21, -1, 2, 0, 2, 0, math.MaxInt32, 2*49 + 6*9, 42, -2}, -7)
		r.expect("composites", oneItem, []int32{6, 9, 5, 4, 4 | 9<<8, 0}, []byte{4, 0, 0, 0, 9, 0, 0, 0})
		r.expect("parent", oneItem, []int32{11, 10, 13, 12, 0, 0, 0})
		r.expect("lanes", line(32, 32), series(4*32, func(i int) int {
			lane := i / 4
			return []int{lane + 5, lane + 32 - 5, lane * (lane - 1) / 2, 2 * lane}[i%4]
		}))
		for _, extent := range []core.NDRange{{Global: []uint64{960}}, line(65, 65), line(96, 96)} {
			r.expect("three_sub_groups", extent, []int32{3})
		}
		for _, local := range []int{64, 97} {
			if _, err := r.tryStart("three_sub_groups", line(local, local), r.buffer([]int32{0})); !errors.Is(err, core.ErrInvalidGroupSize) {
				t.Errorf("a local size of %d gives %v", local, err)
			}
		}
	})
}

func TestExtensionsOfSPIRV(t *testing.T) {
	const x, lanes, rows = 0x0203ff04, 32, 16 // whose bytes are 4, -1 or 255, 3 and 2
	want := series(rows*lanes, func(i int) int {
		lane, parity := i%lanes, 0
		for before := range lane + 1 {
			parity ^= before
		}
		inserted := x&^0xff0 | lane<<4
		return []int{
			inserted, -1, 255, int(bits.Reverse32(uint32(lane))), 29 + 1, 29 + 255*255, 29 - 255, math.MaxInt32,
			inserted, -1, lane&^3 | (lane+1)&3, lane&^3*4 + 6, parity, min(max(lane-9, 0), 1), max(lane-8, 0), 1,
		}[i/lanes]
	})
	module := assemble(t, "extensions.spvasm")
	eachDevice(t, func(t *testing.T, open opener) {
		r := newEmptyRig(t, open(t))
		r.buildIL(module, nil)
		r.expect("extensions", line(lanes, lanes), append(want, int32(math.Float32bits(lanes))), x)
	})
}
