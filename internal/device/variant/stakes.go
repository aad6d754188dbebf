package variant

import "brood/internal/device"

const (
	// Lean code takes about twice as long to make as quick code, and both that and the time of a work-item grow with the
	// kernel. So it is the work-items that tell whether a launch repays lean code, and fewer do if the kernel has loops.
	plainlyLarge, plainlyLargeWithLoops = 1 << 14, 1 << 7
	// maxShortKernel is the most instructions for which lean code costs little more than quick code, if it was not needed.
	maxShortKernel = 500
	// hugeCodeBytes of quick code take seconds to better, which is worth a greater risk.
	hugeCodeBytes = 64 << 10
	// What has begun in quick code must end in it. These keep that a small share of a launch: of its groups, or of its
	// work-items if the code runs those one by one.
	minGroupsForWorker, minItemsForWorker = 4, 32
)

func (t *Table) isShort() bool { return t.kernel.Instructions <= maxShortKernel }

func (t *Table) isPlainlyLarge(r *device.Range) bool {
	items := volume(r.Global)
	return items >= plainlyLarge || t.kernel.HasLoops && items >= plainlyLargeWithLoops
}

// wouldBeStuckIn reports whether much of a launch might run in quick code before better code could take over.
func (t *Table) wouldBeStuckIn(quick *variant, n *need) bool {
	if !quick.hasLongLoops {
		return false
	}
	local, groups := n.Local, uint64(1)
	if local[0] == 0 {
		local = (*quick.kernel.Load()).ChooseLocalSize(n.Global, t.kernel.UniformGroups)
	}
	for i, size := range local {
		groups *= (n.Global[i]-1)/size + 1
	}
	workers := uint64(t.policy.Workers)
	switch {
	case quick.runsItemByItem:
		return groups <= workers && volume(n.Global) < minItemsForWorker*workers
	case len(quick.code.Bytes) >= hugeCodeBytes:
		return groups <= workers
	default:
		return groups < minGroupsForWorker*workers
	}
}
