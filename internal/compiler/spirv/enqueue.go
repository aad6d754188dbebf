package spirv

import (
	"fmt"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

var enqueues = handlers{
	"EnqueueKernel": enqueueKernel, "BuildNDRange": buildRange,
	"EnqueueMarker": func(o *op) llvm.Value {
		event := spellName("ocl_clkevent")
		return o.call("enqueue_marker", o.Context.Int(32),
			append(o.arguments("hu"), pointerTo(o.pointer(portable.Generic), "K", event), pointerTo(o.pointer(portable.Generic), "", event))...)
	},
	"GetDefaultQueue": builtIn("get_default_queue", ""), "CreateUserEvent": builtIn("create_user_event", ""),
	"RetainEvent": builtIn("retain_event", "h"), "ReleaseEvent": builtIn("release_event", "h"),
	"IsValidEvent": builtIn("is_valid_event", "h"), "SetUserEventStatus": builtIn("set_user_event_status", "hi"),
	"CaptureEventProfilingInfo": func(o *op) llvm.Value {
		const executionTime = 1 // CLK_PROFILING_COMMAND_EXEC_TIME, and the bit CmdExecTime
		event, wanted := handleArgument(o.one(handle)), o.And(o.unsigned(32), o.Int32(executionTime))
		return o.call("capture_event_profiling_info", o.Context.Void(), event, signed(wanted), pointerTo(o.pointer(portable.Global), "", "v"))
	},

	"GetKernelWorkGroupSize":                  blockQuery("__brood_block_work_group_size", false),
	"GetKernelPreferredWorkGroupSizeMultiple": blockQuery("__brood_block_size_multiple", false),
	"GetKernelNDrangeMaxSubGroupSize":         blockQuery("__brood_block_sub_group_size", true),
	"GetKernelNDrangeSubGroupCount":           blockQuery("__brood_block_sub_group_count", true),
	"GetKernelMaxNumSubgroups":                maxSubGroups,
	"GetKernelLocalSizeForSubgroupCount":      localSizeForSubGroups,
}

func (r *reader) rangeType() llvm.Type {
	sizes := r.Context.Int(64).Array(3)
	return r.Context.Struct(r.Context.Int(32), sizes, sizes, sizes)
}

// newRange takes a size_t for each, or else an array of two or three.
func (r *reader) newRange(global, local, offset llvm.Value) llvm.Value {
	var arguments []argument
	for _, sizes := range []llvm.Value{offset, global, local} {
		if sizes.Type().Kind() == llvm.ArrayKind {
			arguments = append(arguments, pointerTo(r.VariableOf(sizes), "K", "m"))
		} else {
			arguments = append(arguments, unsigned(sizes))
		}
	}
	result, name := r.Variable(r.rangeType()), fmt.Sprint("ndrange_", max(global.Type().Len(), 1), "D")
	r.callSymbol(mangle(name, arguments), r.Context.Void(), append([]llvm.Value{result}, valuesOf(arguments)...)...)
	return result
}

func buildRange(o *op) llvm.Value {
	global, size := o.one(integer|array), o.Context.Int(64)
	require(global.t.ir == size || global.t.ir == size.Array(2) || global.t.ir == size.Array(3), "a range cannot have sizes of the type %s", global.t)
	return o.Get(o.newRange(global.ir, o.like(global.t), o.like(global.t)))
}

// ndRange takes the struct, as SPIR-V says, or a pointer to it, as Khronos's translator gives.
func (o *op) ndRange() llvm.Value {
	given := o.one(structure | pointer)
	if given.t.kind == structure {
		require(given.t.ir == o.rangeType(), "%s is no range", given.t)
		given.ir = o.VariableOf(given.ir)
	}
	return o.inSpace(given.ir, portable.Generic)
}

func enqueueKernel(o *op) llvm.Value {
	queue, flags, ndRange := o.inSpace(o.one(handle).ir, portable.Global), o.unsigned(32), o.ndRange()
	waitCount, waitList, event := o.unsigned(32), o.pointer(portable.Generic), o.pointer(portable.Generic)
	k, literal := o.blockOperands()
	count := len(o.Operands)
	require(count == len(k.invoke.parameters)-1, "it has %d local sizes, which does not fit the block", count)
	sizes := o.Context.Pointer(portable.Generic).Zero()
	if size := o.Context.Int(64); count > 0 {
		sizes = o.inSpace(o.VariableOf(o.mapComponents(size.Array(count), func(int) llvm.Value { return o.localSize() })), portable.Generic)
	}
	call := o.callSymbol(portable.EnqueueFunction, o.Context.Int(32), queue, flags, ndRange, waitCount, waitList, event,
		o.blockPlaceholder(), literal, o.Int32(k.bytes), o.Int32(int64(count)), sizes)
	o.blockUses = append(o.blockUses, blockUse{k, call, enqueuedKernelOperand})
	return call
}

// localSize takes an integer, as SPIR-V says, or a pointer to one, as Khronos's translator gives.
func (o *op) localSize() llvm.Value {
	given := o.one(integer | pointer)
	if given.t.kind == pointer {
		require(given.t.target().kind == integer, "%s is no size", given.t)
		given.ir = o.Load(given.t.element.ir, given.ir)
	}
	return o.Resize(given.ir, o.Context.Int(64), false)
}

func (r *reader) askAbout(k enqueuedBlock, symbol string, ndRange ...llvm.Value) llvm.Value {
	call := r.callSymbol(symbol, r.Context.Int(32), append(ndRange, r.blockPlaceholder())...)
	r.blockUses = append(r.blockUses, blockUse{k, call, len(ndRange)})
	return call
}

func blockQuery(symbol string, hasRange bool) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		var ndRange []llvm.Value
		if hasRange {
			ndRange = append(ndRange, o.ndRange())
		}
		k, _ := o.blockOperands()
		return o.askAbout(k, symbol, ndRange...)
	}
}

// largestGroup returns the items in the largest group of a block, and in its sub-groups.
func (o *op) largestGroup() (items, subGroupItems llvm.Value) {
	k, _ := o.blockOperands()
	items = o.askAbout(k, "__brood_block_work_group_size")
	size := o.Resize(items, o.Context.Int(64), false)
	return items, o.askAbout(k, "__brood_block_sub_group_size", o.inSpace(o.newRange(size, size, o.Int64(0)), portable.Generic))
}

func maxSubGroups(o *op) llvm.Value {
	items, subGroupItems := o.largestGroup()
	return o.Binary(llvm.UDiv, o.Add(items, o.Sub(subGroupItems, o.Int32(1))), subGroupItems)
}

// localSizeForSubGroups gives 0 if no group has that many.
func localSizeForSubGroups(o *op) llvm.Value {
	count := o.unsigned(32)
	items, subGroupItems := o.largestGroup()
	return o.Select(o.ICmp(llvm.ULE, count, o.Binary(llvm.UDiv, items, subGroupItems)), o.Mul(count, subGroupItems), o.Int32(0))
}
