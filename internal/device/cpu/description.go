package cpu

import (
	"bufio"
	"cmp"
	"os"
	"strconv"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/native"
)

// pciVendors has the ids that CL_DEVICE_VENDOR_ID reports.
var pciVendors = map[cpuid.Vendor]uint32{cpuid.Intel: 0x8086, cpuid.AMD: 0x1022, cpuid.Hygon: 0x1d94, cpuid.VIA: 0x1106, cpuid.ARM: 0x13b5}

// maxAllocationBytes bounds a buffer, and also the local and private memory of a work-group.
func maxAllocationBytes(memoryBytes uint64) uint64 { return memoryBytes / 2 }

func describe(target program.Target, workers int, memoryBytes uint64) device.Description {
	processor := &cpuid.CPU
	return device.Description{
		Name:     cmp.Or(strings.TrimSpace(processor.BrandName), target.Architecture+" processor"),
		Vendor:   processor.VendorString,
		VendorID: pciVendors[processor.VendorID],
		UUID:     device.UUIDOf(processor.VendorString + processor.BrandName),
		Kind:     device.CPU,
		Target:   target,

		ComputeUnits: workers,
		ClockMHz:     clockMHz(processor),
		HasFMA:       target.HasFMA(),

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

// reportedClockMHz returns the clock of the first core, or zero.
func reportedClockMHz() int {
	file, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return 0
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if name, value, _ := strings.Cut(lines.Text(), ":"); strings.TrimSpace(name) == "cpu MHz" {
			megahertz, _ := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return int(megahertz)
		}
	}
	return 0
}
