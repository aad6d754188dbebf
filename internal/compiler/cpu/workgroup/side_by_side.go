package workgroup

import (
	"errors"
	"regexp"
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/contract/abi"
)

// Where the children of a bundle run side by side, each is a work-item of the item function, and the arguments are their records.

// child is the range of the child in a lane, and the item that it has come to.
type child struct{ size, offset, index llvm.Value }

// addSideBySide gives a block the version in which its children share a vector, if that pays.
func (k *kernel) addSideBySide(v *version, canBeInlined bool) error {
	dimensions := k.number(attribute.RecordDimensions)
	mayLeaveLanesIdle := dimensions == 1 && v.Lanes > 1 && k.LocalSize[0] < int64(v.Lanes)
	if dimensions > 0 && !mayLeaveLanesIdle || !k.appendsInGangs() || !k.Runner.Allows(plan.ChildrenInLanes) {
		return nil
	}
	children := *k
	children.Facts = plan.Facts{CallsRuntime: k.CallsRuntime, IsBlock: true}
	it := children.newItem(strategy{Layout: plan.Layout{Lanes: k.Model.Lanes}, sideBySide: true})
	defer it.discard()
	if err := preparing.Run(k.Runner, it); err != nil {
		return err
	}
	planner, err := it.planner()
	if err != nil {
		return err
	}
	chosen := planner.ForChildren(plan.Candidate{Layout: v.Layout, Cycles: v.cycles}, canBeInlined)
	if chosen.Lanes == 0 || k.LocalSize[0] > int64(chosen.MaxItems) {
		return nil
	}
	it.Lanes = chosen.Lanes
	if err = finishing.Run(k.Runner, it); errors.As(err, &pass.DeclinedError{}) {
		return nil
	}
	if err == nil && !it.waits {
		v.bundling.SideBySide, v.bundling.inLanes, v.fixedBytes = chosen, it.version.run, max(v.fixedBytes, it.version.fixedBytes)
	}
	return err
}

// enterChild finds the lane's record, which it returns, and begins a loop over the child's items if it can have several.
func (it *item) enterChild() llvm.Value {
	bytes, word := it.number(attribute.RecordBytes), it.Context.Int(32)
	record := it.Advance(it.parameter(argumentsParameter), it.Mul(it.Cast(llvm.SExt, it.parameter(localIDParameter), it.Context.Int(64)), it.Int64(bytes)))
	it.child = child{it.Int32(1), it.Int32(0), it.Int32(0)}
	if it.number(attribute.RecordDimensions) == 0 {
		return record
	}
	it.child.size = it.Load(word, it.Advance(record, it.Int64(bytes-abi.ExtentBytes)))
	it.child.offset = it.Load(word, it.Advance(record, it.Int64(bytes-abi.ExtentBytes/2)))
	before, loop := it.Block(), it.AddBlock("child.item")
	it.Jump(loop)
	it.AtEnd(loop)
	it.child.index = it.Phi(word)
	it.child.index.AddIncoming(it.Int32(0), before)
	return record
}

var invariantBytes = regexp.MustCompile("i+")

// shareInvariantCaptures takes what all children agree in from the first record, which makes it uniform.
func (it *item) shareInvariantCaptures(captures llvm.Value, alignment int64) {
	letters, _ := it.kernel.function.Attributes().Text(attribute.InvariantCaptures)
	for _, run := range invariantBytes.FindAllStringIndex(letters, -1) {
		start, both := it.Int64(int64(run[0])), int64(run[0])|alignment
		it.Copy(it.Advance(captures, start), it.Advance(it.parameter(argumentsParameter), start), int64(run[1]-run[0]), both&-both)
	}
}

// leaveChild makes the kernel's returns go on to the child's next item.
func (it *item) leaveChild() {
	if it.child.index.IsConstant() {
		return
	}
	blocks, latch, done := slices.Collect(it.function.Blocks()), it.AddBlock("child.next"), it.AddBlock("child.done")
	for _, block := range blocks {
		if end := block.Terminator(); end.Opcode() == llvm.Ret {
			end.Erase()
			it.AtEnd(block)
			it.Jump(latch)
		}
	}
	it.AtEnd(latch)
	next := it.Add(it.child.index, it.Int32(1)).SetNoSignedWrap()
	it.child.index.AddIncoming(next, latch)
	it.Branch(it.ICmp(llvm.SLT, next, it.child.size), it.child.index.Block(), done)
	it.AtEnd(done)
	it.ReturnVoid()
}

// implementForChild answers the work-item functions, and returns nil for any other call.
func (it *item) implementForChild(name string, call llvm.Value) llvm.Value {
	first, others := it.Int32(1), int64(1)
	switch name {
	case "__brood_work_dim":
		return call.Type().Const(1)
	case "__brood_global_id":
		first, others = it.Add(it.child.offset, it.child.index).SetNoSignedWrap(), 0
	case "__brood_local_id":
		first, others = it.child.index, 0
	case "__brood_global_offset":
		first, others = it.child.offset, 0
	case "__brood_group_id":
		first, others = it.Int32(0), 0
	case "__brood_local_size", "__brood_enqueued_local_size", "__brood_global_size":
		first = it.child.size
	case "__brood_num_groups":
	default:
		return llvm.Value{}
	}
	return it.byDimension(call, func(dimension int) llvm.Value {
		if dimension > 0 {
			return call.Type().Const(others)
		}
		return it.Cast(llvm.SExt, first, call.Type())
	})
}
