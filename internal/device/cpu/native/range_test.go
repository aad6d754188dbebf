package native

import (
	"encoding/binary"
	"testing"

	"brood/internal/contract/abi"
	"brood/internal/device"
)

// describedKernel returns a kernel that can be asked about, but not run. The words of its descriptor are given by their offsets.
func describedKernel(t *testing.T, words map[uintptr]uint64) Kernel {
	descriptor, allocation := Allocate(uint64(abi.SizeofKernel))
	t.Cleanup(allocation.Free)
	clear(descriptor)
	binary.NativeEndian.PutUint64(descriptor[abi.KernelRun:], Address(descriptor))
	for offset, word := range words {
		binary.NativeEndian.PutUint64(descriptor[offset:], word)
	}
	kernel, err := KernelAt(descriptor)
	if err != nil {
		t.Fatal(err)
	}
	return kernel
}

func TestChosenGroupsAreLegalWideAndEnoughForAllSlots(t *testing.T) {
	const slots = 8
	pool, ok := NewPool(slots, 0, 1<<30)
	if !ok {
		t.Fatal("no memory for a pool")
	}
	defer pool.Free()
	kernel := describedKernel(t, map[uintptr]uint64{abi.KernelLanes: 16})
	for _, global := range [][3]uint64{{1, 1, 1}, {5, 1, 1}, {1000, 1, 1}, {1 << 24, 1, 1}, {1000003, 1, 1}, {3002, 2002, 1}, {2, 4099, 97}} {
		for _, uniform := range []bool{false, true} {
			local := pool.ChooseLocalSize(kernel, global, uniform)
			groups, divides := uint64(1), true
			for d := range global {
				groups *= (global[d]-1)/local[d] + 1
				divides = divides && global[d]%local[d] == 0
			}
			switch {
			case local[0]*local[1]*local[2] > MaxGroupSize, uniform && !divides:
				t.Errorf("%v (uniform: %t) got the illegal %v", global, uniform, local)
			case global[0]*global[1]*global[2] >= 1000 && groups < slots:
				t.Errorf("%v (uniform: %t) got %v, which leaves slots idle", global, uniform, local)
			case !uniform && local[0]%16 != 0 && local[0] != global[0]:
				t.Errorf("%v got %v, with a masked tail in every group", global, local)
			}
		}
	}
}

func TestQuickCodeLeavesItsSuccessorVectorsAlongBothDimensions(t *testing.T) {
	const slots, lanes = 2, 16
	pool, ok := NewPool(slots, 0, 1<<30)
	if !ok {
		t.Fatal("no memory for a pool")
	}
	defer pool.Free()
	run, _ := Symbol("brood_run_item_by_item")
	kernel := describedKernel(t, map[uintptr]uint64{abi.KernelRun: run, abi.KernelLanes: 1, abi.KernelFlags: abi.FlagIgnoresGroups | abi.FlagIsQuick})
	for _, global := range [][3]uint64{{64, 1, 1}, {256, 256, 1}, {1000, 1000, 1}} {
		for _, local := range [][3]uint64{{1, 1, 1}, pool.ChooseLocalSize(kernel, global, false)} {
			size := pool.GroupSize(kernel, &device.Range{Global: global, Local: local})
			if size[0] < lanes || size[1] < min(lanes, global[1]) || slots*size[0]*size[1] > global[0]*global[1] {
				t.Errorf("%v in groups of %v runs in groups of %v", global, local, size)
			}
		}
	}
}
