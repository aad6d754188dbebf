package core

import (
	"cmp"
	"math/bits"

	"brood/internal/contract/program"
)

func subGroupSize(kernel *program.Kernel, d *Device) uint64 {
	return cmp.Or(kernel.RequiredSubGroupSize, d.SubGroupSize)
}

// The methods here need a device that has sub-groups.

// SubGroups counts the sub-groups in a work-group of a local size.
func (g GroupInfo) SubGroups(local ...uint64) (uint64, error) {
	items := uint64(1)
	for _, size := range local {
		var overflow uint64
		if overflow, items = bits.Mul64(items, size); overflow != 0 {
			return 0, refuse(ErrInvalidValue, "the local size %v is too large", local)
		}
	}
	return items/g.SubGroupSize + min(items%g.SubGroupSize, 1), nil
}

// MaxSubGroups is the most sub-groups that a work-group can have.
func (g GroupInfo) MaxSubGroups() uint64 { return (g.MaxSize + g.SubGroupSize - 1) / g.SubGroupSize }

// LocalSizeFor returns a local size that the kernel accepts and that has a number of sub-groups,
// or zeros if there is none.
func (g GroupInfo) LocalSizeFor(subGroups uint64) [3]uint64 {
	local := g.RequiredSize
	if local == [3]uint64{} {
		local = [3]uint64{min(subGroups, g.MaxSize/g.SubGroupSize) * g.SubGroupSize, 1, 1}
	}
	if count, _ := g.SubGroups(local[:]...); count == 0 || count != subGroups || count != cmp.Or(g.RequiredSubGroups, count) {
		return [3]uint64{}
	}
	return local
}
