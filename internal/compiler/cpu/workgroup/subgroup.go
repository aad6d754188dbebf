package workgroup

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// In a vector version, a sub-group is a gang. Its lanes are together anyway, unless yield points can
// part them. Everywhere else a sub-group barrier is one more place where the kernel is cut.

// subGroupScratchBytes is for each item. It lies between the local memory and the records.
const subGroupScratchBytes = 16

func (it *item) implementSubGroups(name string, call llvm.Value) llvm.Value {
	if _, isExchange := shape.ExchangeOf(call); isExchange && it.Lanes == 1 { // it is never reached
		return call.Type().Zero()
	}
	switch name {
	case "__brood_is_in_lanes":
		return it.Int32(min(int64(it.Lanes-1), 1))
	case "__brood_max_sub_group_size":
		return it.Int32(it.SubGroupSize)
	case "__brood_sub_group_id":
		return it.Binary(llvm.UDiv, it.subGroupStart(), it.Int32(it.SubGroupSize))
	case "__brood_sub_group_local_id":
		if it.Lanes > 1 {
			return it.parameter(laneParameter)
		}
		return it.Sub(it.linearID(), it.subGroupStart())
	case "__brood_sub_group_scratch":
		offset := it.Mul(it.Cast(llvm.ZExt, it.subGroupStart(), it.Context.Int(64)), it.Int64(subGroupScratchBytes))
		return it.Advance(it.parameter(frameParameter), it.Add(it.read(it.parameter(groupParameter), localBytesField), offset))
	case "__brood_sub_group_barrier":
		return it.callCut(subGroupBarrierCall)
	}
	return llvm.Value{}
}

func (it *item) linearID() llvm.Value {
	if it.Flat {
		return it.parameter(localIDParameter)
	}
	linear := it.Int32(0)
	for dimension := 2; dimension >= 0; dimension-- {
		size := it.read(it.parameter(groupParameter), localSizeField+field(dimension))
		linear = it.Add(it.Mul(linear, it.Cast(llvm.Trunc, size, linear.Type())),
			it.Cast(llvm.Trunc, it.parameter(localIDParameter+dimension), linear.Type()))
	}
	return linear
}

// subGroupStart is the linear id of the first item of the sub-group.
func (it *item) subGroupStart() llvm.Value {
	if it.Lanes > 1 {
		return it.Sub(it.linearID(), it.parameter(laneParameter))
	}
	return it.And(it.linearID(), it.Int32(-it.SubGroupSize))
}

func (it *item) placeSubGroupBarriers() error {
	if it.Lanes == 1 || it.waits {
		return it.rejoinSubGroups()
	}
	it.fenceSubGroupBarriers()
	return nil
}

// fenceSubGroupBarriers leaves of each barrier only what keeps LLVM from moving accesses across it.
func (it *item) fenceSubGroupBarriers() {
	for instruction := range it.function.Instructions() {
		if instruction.CalleeName() == subGroupBarrierCall {
			it.Before(instruction)
			it.CompilerFence()
			instruction.Erase()
		}
	}
}

// rejoinSubGroups ends each round of a loop that has sub-group barriers with one more. Items that
// skip a branch would otherwise pass the next round's barriers without those that took it.
func (it *item) rejoinSubGroups() error {
	if it.SubGroupSize == 0 {
		return nil
	}
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return err
	}
	for _, loop := range graph.Loops {
		if slices.ContainsFunc(flow.InstructionsIn(loop.Nodes), func(call llvm.Value) bool { return call.CalleeName() == subGroupBarrierCall }) {
			it.Before(loop.Latch().Block.Terminator())
			it.callCut(subGroupBarrierCall)
		}
	}
	return nil
}

// rowsAreSubGroups tests whether cutting each row of the group into gangs gives its sub-groups.
func (k *kernel) rowsAreSubGroups(group llvm.Value) llvm.Value {
	full := k.ICmp(llvm.EQ, k.And(k.read(group, localSizeField), k.Int64(k.SubGroupSize-1)), k.Int64(0))
	rows := k.Mul(k.read(group, localSizeField+1), k.read(group, localSizeField+2))
	return k.Or(full, k.ICmp(llvm.EQ, rows, k.Int64(1)))
}

func (s *itemLoop) itemCount() llvm.Value {
	return s.Cast(llvm.ZExt, s.Mul(s.size[0], s.Mul(s.size[1], s.size[2])), s.Context.Int(64))
}

// subGroupScratchSlack fills up the last sub-group, and aligns what follows.
func (k *kernel) subGroupScratchSlack() int64 {
	return k.SubGroupSize*subGroupScratchBytes + frameAlignment
}

func (s *itemLoop) skipSubGroupScratch() {
	bytes := s.Add(s.Mul(s.itemCount(), s.Int64(subGroupScratchBytes)), s.Int64(s.subGroupScratchSlack()))
	s.records = s.Advance(s.records, s.And(bytes, s.Int64(-frameAlignment)))
}

// subGroupIsReady tests that no item of a gang's sub-group may still come to a sub-group barrier:
// none is at a yield point, or at an earlier barrier of that kind. The answer is found at the
// sub-group's first gang, before any of them moves.
func (s *itemLoop) subGroupIsReady(g gang) llvm.Value {
	ready := s.Variable(s.Context.Int(1))
	gangs := s.Int64(s.SubGroupSize / int64(s.Lanes))
	look, known := s.AddBlock("look"), s.AddBlock("known")
	s.Branch(s.ICmp(llvm.EQ, s.Binary(llvm.URem, g.index, gangs), s.Int64(0)), look, known)

	s.AtEnd(look)
	s.Store(ready.AllocatedType().AllOnes(), ready)
	rewrite.For(s.Builder, s.IntrinsicOn("llvm.umin", gangs, s.Sub(s.itemCount(), g.index)), 1, func(i llvm.Value) {
		at := s.Load(s.placesType(), s.placesOf(s.Advance(g.record, s.Mul(i, s.Int64(s.recordBytes)))))
		earlier := s.And(s.ICmp(llvm.UGE, at, s.every(s.firstSubGroupBarrier)), s.ICmp(llvm.ULT, at, s.every(s.region.number)))
		coming := s.Or(earlier, s.ICmp(llvm.UGE, at, s.every(s.firstYield)))
		s.Store(s.And(s.Get(ready), s.Not(s.anyLane(coming))), ready)
	})
	s.Jump(known)
	s.AtEnd(known)
	return s.Get(ready)
}
