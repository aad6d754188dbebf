package workgroup

import (
	"math"

	"brood/internal/compiler/mark"
)

// A kernel whose local size is known is compiled for that size, unless it cannot tell its groups: the
// runtime may then join them.

func (k *kernel) requiredSize(dimension int) int64 {
	if !k.seesGroups {
		return 0
	}
	return mark.Read(k.function.Attributes(), mark.RequiredLocalSize[dimension])
}

// knownSize returns the value of a field of the group, or 0 if only the launch tells.
func (k *kernel) knownSize(f field) int64 {
	dimension := f % 3
	if kind := f - dimension; kind == enqueuedLocalSizeField || kind == localSizeField && mark.Has(k.function.Attributes(), mark.UniformGroups) {
		return k.requiredSize(int(dimension))
	}
	return 0
}

// boundIDs tells LLVM how large the ids of a gang can be.
func (it *item) boundIDs() {
	for i := laneParameter; i < itemParameters; i++ {
		limit := int64(math.MaxInt32)
		if dimension := i - localIDParameter; dimension >= 0 && dimension < 3 && !it.flat && it.requiredSize(dimension) > 0 {
			limit = min(limit, it.requiredSize(dimension))
		}
		it.function.ParameterAttributes(i).SetRange(32, 0, uint64(limit))
	}
}
