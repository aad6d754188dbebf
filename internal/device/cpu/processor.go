package cpu

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"

	"brood/internal/contract/program"
)

// An extension of the instruction set.
type extension struct {
	name string // LLVM's
	bit  cpuid.FeatureID
	// lanes is the least width at which it is used.
	lanes int
	// required is set when that width needs it.
	required bool
}

// An architecture is a family of processors.
type architecture struct {
	name string
	// extensions are in the order of their lanes.
	extensions []extension
}

var hostArchitecture = map[string]architecture{
	"amd64": {program.X86, x86Extensions},
	"arm64": {program.ARM64, arm64Extensions},
}[runtime.GOARCH]

var arm64Extensions = []extension{
	{"neon", cpuid.ASIMD, 4, true},
	{"lse", cpuid.ATOMICS, 4, false},
	{"rcpc", cpuid.LRCPC, 4, false},
}

var x86Extensions = []extension{
	{"sse2", cpuid.SSE2, 4, true},
	{"sse3", cpuid.SSE3, 4, false},
	{"ssse3", cpuid.SSSE3, 4, false},
	{"sse4.1", cpuid.SSE4, 4, false},
	{"sse4.2", cpuid.SSE42, 4, false},
	{"popcnt", cpuid.POPCNT, 4, false},
	{"cx16", cpuid.CX16, 4, false},

	{"avx", cpuid.AVX, 8, true},
	{"avx2", cpuid.AVX2, 8, true},
	{"fma", cpuid.FMA3, 8, false},
	{"f16c", cpuid.F16C, 8, false},
	{"bmi", cpuid.BMI1, 8, false},
	{"bmi2", cpuid.BMI2, 8, false},
	{"lzcnt", cpuid.LZCNT, 8, false},
	{"movbe", cpuid.MOVBE, 8, false},

	{"avx512f", cpuid.AVX512F, 16, true},
	{"avx512vl", cpuid.AVX512VL, 16, true},
	{"avx512bw", cpuid.AVX512BW, 16, true},
	{"avx512dq", cpuid.AVX512DQ, 16, true},
	{"avx512cd", cpuid.AVX512CD, 16, true},
	{"avx512vbmi", cpuid.AVX512VBMI, 16, false},
	{"avx512vbmi2", cpuid.AVX512VBMI2, 16, false},
	{"avx512vnni", cpuid.AVX512VNNI, 16, false},
	{"avx512bitalg", cpuid.AVX512BITALG, 16, false},
	{"avx512vpopcntdq", cpuid.AVX512VPOPCNTDQ, 16, false},
}

// instructionSet picks the vector width, the widest if none is wanted, and the extensions for it.
func (a architecture) instructionSet(has func(cpuid.FeatureID) bool, wanted int) (lanes int, names []string, err error) {
	widest := a.extensions[len(a.extensions)-1].lanes
	for _, e := range a.extensions {
		if e.required && !has(e.bit) {
			widest = min(widest, e.lanes/2)
		}
	}
	lanes = cmp.Or(wanted, widest)
	if !slices.Contains([]int{4, 8, 16}, lanes) || lanes > widest {
		return 0, nil, fmt.Errorf("cannot use %d lanes: choose 4, 8 or 16, up to this processor's %d", lanes, widest)
	}
	for _, e := range a.extensions {
		if e.lanes <= lanes && has(e.bit) {
			names = append(names, e.name)
		}
	}
	return lanes, names, nil
}
