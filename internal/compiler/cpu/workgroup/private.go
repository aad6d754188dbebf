package workgroup

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// placePrivateMemory moves the variables that LLVM could not promote into the gang's record, where
// they outlive a region and cannot overflow a stack.
func (it *item) placePrivateMemory() {
	for _, variable := range rewrite.VariablesOf(it.function) {
		it.Before(variable)
		bytes := roundUp(max(it.variableBytes(variable), 1), variable.Alignment())
		first := it.realign(it.inRecord(it.reserveForLanes(bytes, variable.Alignment())), variable.Alignment())
		variable.Replace(it.Advance(first, it.laneTimes(bytes, it.Context.Int(64))))
	}
}

func (it *item) variableBytes(variable llvm.Value) int64 {
	count, _ := variable.Operand(0).Int() // OpenCL C has no arrays of variable length
	return count * it.layout.Size(variable.AllocatedType())
}

// reserveForLanes returns the offset in the record of some bytes for each lane.
func (it *item) reserveForLanes(bytes, alignment int64) int64 {
	all := bytes * int64(it.Lanes)
	if it.Lanes > 1 {
		alignment = max(alignment, min(all&-all, it.Model.LineBytes))
	}
	return it.record.reserve(all, alignment)
}

func (it *item) inRecord(offset int64) llvm.Value {
	return it.Advance(it.parameter(recordParameter), it.Int64(offset))
}

// laneAddress returns the item's own element of an array in the record.
func (it *item) laneAddress(offset, elementBytes int64) llvm.Value {
	return it.Advance(it.inRecord(offset), it.laneTimes(elementBytes, it.Context.Int(64)))
}

func (it *item) laneTimes(factor int64, t llvm.Type) llvm.Value {
	return it.Mul(it.Resize(it.parameter(laneParameter), t, true), t.Const(factor))
}
