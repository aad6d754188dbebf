package workgroup

import (
	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
	"brood/internal/contract/abi"
)

// The calls at which an item function is cut.
const (
	barrierCall         = plan.BarrierCall
	subGroupBarrierCall = "brood.sub_group_barrier"
	yieldCall           = "brood.yield"
	// blockCall is a yield point at which an item stays until a pipe call that it has just made would succeed.
	blockCall = "brood.block"
	// stopCall is one at which an item stays only unless the runtime asks it to give way.
	stopCall = "brood.stop"
)

// groupQueries are the calls that read the group.
var groupQueries = map[string]field{
	"__brood_group_id": groupIDField, "__brood_local_size": localSizeField, "__brood_enqueued_local_size": enqueuedLocalSizeField,
	"__brood_num_groups": numGroupsField, "__brood_global_size": globalSizeField, "__brood_global_offset": globalOffsetField,
}

// implementIntrinsics replaces the calls of builtin/library/intrinsics.h.
func (it *item) implementIntrinsics() {
	for instruction := range it.function.Instructions() {
		if name := instruction.CalleeName(); name != "" {
			it.Before(instruction)
			if value := it.implement(name, instruction); !value.IsNil() {
				instruction.Replace(value)
			}
		}
	}
}

func (it *item) implement(name string, call llvm.Value) llvm.Value {
	if it.sideBySide {
		if value := it.implementForChild(name, call); !value.IsNil() {
			return value
		}
	}
	group, frame := it.parameter(groupParameter), it.parameter(frameParameter)
	if query, ok := groupQueries[name]; ok {
		return it.byDimension(call, func(dimension int) llvm.Value { return it.read(group, query+field(dimension)) })
	}
	switch name {
	case "__brood_global_id":
		return it.id(call, globalIDParameter)
	case "__brood_local_id":
		return it.id(call, localIDParameter)
	case "__brood_work_dim":
		return it.read(group, workDimField)
	case "__brood_context":
		return it.context()
	case attribute.CheckerQuery:
		return it.Load(it.pointerType(), it.fieldAddress(group, checkerField))
	case attribute.ArgumentsQuery:
		return it.parameter(argumentsParameter)
	case "__brood_may_append":
		if it.Lanes > 1 && !it.appendsInGangs() {
			return call.Type().Zero()
		}
		return call.Type().Const(1)
	case "__brood_scratch":
		return it.Advance(frame, it.Int64(it.locals.place(call.Callee(), abi.ScratchBytes, abi.ScratchBytes)))
	case "__brood_is_local":
		return it.isInFrame(call, it.Int64(0), it.read(group, localBytesField))
	case "__brood_is_private":
		return it.isInFrame(call, it.read(group, localBytesField), it.read(group, frameBytesField))
	case "__brood_barrier":
		if it.alone {
			return it.Intrinsic("llvm.donothing", nil)
		}
		return it.callCut(barrierCall)
	}
	if name == plainSlotCall && !it.alone {
		return it.slotOf(call)
	}
	if it.Lanes == 1 && name == shape.GangSize {
		return call.Type().Const(1)
	}
	if it.Lanes == 1 && name == shape.GangRank {
		return call.Type().Zero()
	}
	return it.implementSubGroups(name, call)
}

func (it *item) context() llvm.Value {
	return it.Load(it.pointerType(), it.fieldAddress(it.parameter(groupParameter), contextField))
}

// callCut passes the frame, so that LLVM knows that local memory may change meanwhile.
func (it *item) callCut(name string) llvm.Value {
	cut := it.function.Module().Declare(name, llvm.FunctionType(it.Context.Void(), it.pointerType()))
	cut.Attributes().Add("convergent", "nounwind")
	cut.ParameterAttributes(0).SetInt("captures", 0) // none, or any pointer that is loaded might lead into the frame
	return it.Call(cut, it.parameter(frameParameter))
}

func (it *item) id(call llvm.Value, first int) llvm.Value {
	return it.byDimension(call, func(dimension int) llvm.Value {
		if it.Flat {
			return it.Cast(llvm.SExt, it.flatID(first, dimension), call.Type())
		}
		return it.Cast(llvm.SExt, it.parameter(first+dimension), call.Type())
	})
}

func (it *item) byDimension(call llvm.Value, of func(dimension int) llvm.Value) llvm.Value {
	dimension := call.Operand(0)
	if constant, ok := dimension.Int(); ok {
		return of(int(min(uint64(constant), 2)))
	}
	is := func(value int64) llvm.Value { return it.ICmp(llvm.EQ, dimension, it.Int32(value)) }
	return it.Select(is(0), of(0), it.Select(is(1), of(1), of(2)))
}

// isInFrame tests whether a call's pointer lies between two offsets of the frame.
func (it *item) isInFrame(call, start, end llvm.Value) llvm.Value {
	address := func(pointer llvm.Value) llvm.Value { return it.Cast(llvm.PtrToInt, pointer, start.Type()) }
	offset := it.Sub(it.Sub(address(call.Operand(0)), address(it.parameter(frameParameter))), start)
	return it.Cast(llvm.ZExt, it.ICmp(llvm.ULT, offset, it.Sub(end, start)), call.Type())
}

// flatID serves a gang that runs on from one row of the group into the next, so that narrow rows fill
// a vector. The first local id is then the linear one, and the global ids are those of the group's corner.
func (it *item) flatID(first, dimension int) llvm.Value {
	id := it.parameter(localIDParameter)
	size := func(dimension int) llvm.Value {
		return it.Cast(llvm.Trunc, it.read(it.parameter(groupParameter), localSizeField+field(dimension)), id.Type())
	}
	for inner := range dimension {
		id, _ = it.splitID(id, size(inner), inner)
	}
	if it.endsAt(dimension - 1) {
		id = id.Type().Zero()
	} else if !it.endsAt(dimension) {
		_, id = it.splitID(id, size(dimension), dimension)
	}
	if first == localIDParameter {
		return id
	}
	return it.Add(it.parameter(globalIDParameter+dimension), id).SetNoSignedWrap()
}

// endsAt reports whether all groups are known to have a size of 1 in the dimensions after one.
func (k *kernel) endsAt(dimension int) bool {
	for d := dimension + 1; d < 3; d++ {
		if k.LocalSize[d] != 1 && (k.Dimensions == 0 || int64(d) < k.Dimensions) {
			return false
		}
	}
	return true
}

// splitID divides a linear id by the size of a dimension. If only a launch tells the width of a row, flat gangs
// are given narrow rows alone, and then a product of 32 bits has the exact quotient.
func (it *item) splitID(id, size llvm.Value, dimension int) (quotient, remainder llvm.Value) {
	if dimension > 0 || it.LocalSize[0] > 0 {
		return it.Binary(llvm.UDiv, id, size), it.Binary(llvm.URem, id, size)
	}
	const places = 19 // exact while id*size is below 2^places: ids have 12 bits, and narrow rows under 7
	reciprocal := it.Add(it.Binary(llvm.UDiv, it.Int32(1<<places), size), it.Int32(1))
	quotient = it.Binary(llvm.LShr, it.Mul(id, reciprocal), it.Int32(places))
	return quotient, it.Sub(id, it.Mul(quotient, size))
}
