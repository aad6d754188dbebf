package workgroup

import (
	"brood/internal/compiler/llvm"
)

// In a flat version, a gang runs on from one row of the group into the next, so that narrow rows fill
// a vector. The first local id is then the linear one, and the global ids are those of the group's corner.

func (it *item) flatID(first, dimension int) llvm.Value {
	id := it.parameter(localIDParameter)
	size := func(dimension int) llvm.Value {
		return it.Cast(llvm.Trunc, it.read(it.parameter(groupParameter), localSizeField+field(dimension)), id.Type())
	}
	for inner := range dimension {
		id = it.Binary(llvm.UDiv, id, size(inner))
	}
	id = it.Binary(llvm.URem, id, size(dimension))
	if first == localIDParameter {
		return id
	}
	return it.Add(it.parameter(globalIDParameter+dimension), id).SetNoSignedWrap()
}

// isNarrow tests whether a group has several rows, which fill at most half of some lanes.
func (k *kernel) isNarrow(group llvm.Value, lanes int) llvm.Value {
	return k.And(k.ICmp(llvm.ULE, k.read(group, localSizeField), k.Int64(int64(lanes/2))), k.ICmp(llvm.UGT, k.read(group, localSizeField+1), k.Int64(1)))
}
