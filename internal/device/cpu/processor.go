package cpu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/program"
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

var extensions = []extension{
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
func instructionSet(has func(cpuid.FeatureID) bool, wanted int) (lanes int, names []string, err error) {
	widest := 16
	for _, e := range extensions {
		if e.required && !has(e.bit) {
			widest = min(widest, e.lanes/2)
		}
	}
	lanes = cmp.Or(wanted, widest)
	if !slices.Contains([]int{4, 8, 16}, lanes) || lanes > widest {
		return 0, nil, fmt.Errorf("cannot use %d lanes: choose 4, 8 or 16, up to this processor's %d", lanes, widest)
	}
	for _, e := range extensions {
		if e.lanes <= lanes && has(e.bit) {
			names = append(names, e.name)
		}
	}
	return lanes, names, nil
}

// pciVendors has the ids that CL_DEVICE_VENDOR_ID reports.
var pciVendors = map[cpuid.Vendor]uint32{cpuid.Intel: 0x8086, cpuid.AMD: 0x1022, cpuid.Hygon: 0x1d94, cpuid.VIA: 0x1106}

// maxAllocationBytes bounds a buffer, and also the local and private memory of a work-group.
func maxAllocationBytes(memoryBytes uint64) uint64 { return memoryBytes / 2 }

func describe(target program.Target, workers int, memoryBytes uint64) device.Description {
	processor := &cpuid.CPU
	return device.Description{
		Name:     cmp.Or(strings.TrimSpace(processor.BrandName), "x86-64 processor"),
		Vendor:   processor.VendorString,
		VendorID: pciVendors[processor.VendorID],
		Kind:     device.CPU,
		Target:   target,

		HasUsualRanges: !target.DefaultGroupCompiler,

		ComputeUnits: workers,
		ClockMHz:     clockMHz(processor),
		HasFMA:       slices.Contains(target.Features, "fma"),

		GlobalMemoryBytes:  memoryBytes,
		MaxAllocationBytes: maxAllocationBytes(memoryBytes),
		CacheBytes:         uint64(max(processor.Cache.L3, processor.Cache.L2, 0)),
		CacheLineBytes:     uint64(cmp.Or(processor.CacheLine, 64)),
		LocalMemoryBytes:   native.MaxLocalBytes,
		SharesHostMemory:   true,
		Alignment:          native.Alignment,
		MaxGroupSize:       native.MaxGroupSize,
		MaxItemSizes:       [3]uint64{native.MaxGroupSize, native.MaxGroupSize, native.MaxGroupSize},
		MaxParameterBytes:  4096, // what Brood promises; nothing stops at it
		PrintfBufferBytes:  native.PrintfBytes,

		SubGroupSize:  native.SubGroupSize,
		SubGroupSizes: []uint64{8, 16, 32},

		MaxPipePacketBytes:  maxPipePacketBytes,
		MaxPipeReservations: 16,

		PreferredQueueBytes: 16 << 20,
		MaxQueueBytes:       native.ArenaBytes,
		MaxQueues:           1024,
		MaxEvents:           64 << 10,
	}
}

// clockMHz asks the kernel when the processor does not say, as under most hypervisors.
func clockMHz(processor *cpuid.CPUInfo) int {
	if hz := max(processor.BoostFreq, processor.Hz); hz > 0 {
		return int(hz / 1e6)
	}
	return reportedClockMHz()
}
