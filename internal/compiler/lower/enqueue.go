package lower

import (
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

// Clang's forms of enqueue_kernel take (queue, flags, range, [count, wait list, event,] kernel,
// literal, [count, local sizes]).
var enqueueForms = []struct {
	name                string
	hasEvents, hasSizes bool
}{
	{"__enqueue_kernel_basic", false, false},
	{"__enqueue_kernel_basic_events", true, false},
	{"__enqueue_kernel_varargs", false, true},
	{"__enqueue_kernel_events_varargs", true, true},
}

// Clang's queries on blocks take ([range,] kernel, literal).
var blockQueries = []struct{ name, lowered string }{
	{"__get_kernel_work_group_size_impl", "__brood_block_work_group_size"},
	{"__get_kernel_preferred_work_group_size_multiple_impl", "__brood_block_size_multiple"},
	{"__get_kernel_max_sub_group_size_for_ndrange_impl", "__brood_block_sub_group_size"},
	{"__get_kernel_sub_group_count_for_ndrange_impl", "__brood_block_sub_group_count"},
}

// lowerEnqueues is the part of Blocks that replaces Clang's block kernels and the calls that take them.
func lowerEnqueues(b llvm.Builder, module llvm.Module, blocks []*block) {
	byKernel := map[llvm.Value]*block{}
	for _, k := range blocks {
		for _, call := range callsOf(k.invoke) {
			if caller := call.Block().Function(); strings.HasPrefix(caller.Name(), k.invoke.Name()+"_kernel") {
				byKernel[caller] = k
				k.makeKernel(b)
			}
		}
	}
	for _, form := range enqueueForms {
		for _, call := range callsOf(module.Function(form.name)) {
			b.Before(call)
			operands := fullEnqueueOperands(b, call.Arguments(), form.hasEvents, form.hasSizes)
			call.Replace(byKernel[uncast(operands[6])].enqueue(b, operands))
		}
	}
	for _, query := range blockQueries {
		for _, call := range callsOf(module.Function(query.name)) {
			b.Before(call)
			var lowered []llvm.Value
			operands := call.Arguments()
			if hasRange := len(operands) == 3; hasRange {
				lowered, operands = append(lowered, inSpace(b, operands[0], portable.Generic)), operands[1:]
			}
			lowered = append(lowered, inSpace(b, byKernel[uncast(operands[0])].kernel, portable.Global))
			call.Replace(callTargetIntrinsic(b, query.lowered, call.Type(), lowered...))
		}
	}
	for kernel := range byKernel {
		discard(kernel)
	}
}

// fullEnqueueOperands gives a call the operands that only the longest form has.
func fullEnqueueOperands(b llvm.Builder, operands []llvm.Value, hasEvents, hasSizes bool) []llvm.Value {
	null := b.Context.Pointer(portable.Generic).Zero()
	if !hasEvents {
		operands = append([]llvm.Value{operands[0], operands[1], operands[2], b.Int32(0), null, null}, operands[3:]...)
	}
	if !hasSizes {
		operands = append(operands, b.Int32(0), null)
	}
	return operands
}

// enqueue gathers the captures, and hands them to the target's library.
func (k *block) enqueue(b llvm.Builder, operands []llvm.Value) llvm.Value {
	generic := func(pointer llvm.Value) llvm.Value { return inSpace(b, pointer, portable.Generic) }
	return callTargetIntrinsic(b, portable.EnqueueFunction, b.Context.Int(32),
		inSpace(b, operands[0], portable.Global), operands[1], generic(operands[2]),
		operands[3], generic(operands[4]), generic(operands[5]),
		inSpace(b, k.kernel, portable.Global), generic(k.gatherCaptures(b)), b.Int32(k.captureBytes),
		operands[8], generic(operands[9]))
}

func (k *block) gatherCaptures(b llvm.Builder) llvm.Value {
	if len(k.captures) == 0 {
		return b.Context.Pointer(portable.Generic).Zero()
	}
	layout := k.function.Module().Layout()
	captures := variable(b, b.Context.Int(8).Array(int(k.captureBytes)), k.captureAlignment)
	for _, c := range k.captures {
		place := b.Advance(captures, b.Int64(c.offset))
		if portable.IsAggregate(c.content) {
			b.Copy(place, c.argument(b), layout.Size(c.content), c.alignment)
		} else {
			b.Store(c.argument(b), place)
		}
	}
	return captures
}

// makeKernel adds the block's kernel, in the form that portable.BlockKernel describes.
func (k *block) makeKernel(b llvm.Builder) {
	if !k.kernel.IsNil() {
		return
	}
	types := typesOf(k.invoke.Parameters()[k.literalIndex+1:])
	localCount := len(types)
	if len(k.captures) > 0 {
		types = append(types, b.Context.Pointer(portable.Private))
	}
	k.kernel = k.invoke.Module().AddFunction(blockName(k.invoke.Name()), llvm.FunctionType(b.Context.Void(), types...))
	k.kernel.SetLinkage(llvm.Internal)
	k.kernel.Attributes().Copy(k.invoke.Attributes())
	attribute.Write(k.kernel.Attributes(), portable.BlockKernel, k.captureBytes)
	if len(k.captures) > 0 {
		k.kernel.ParameterAttributes(localCount).SetInt("align", k.captureAlignment)
		k.kernel.ParameterAttributes(localCount).Add("readonly")
	}

	b.AtEnd(k.kernel.AddBlock(""))
	var arguments []llvm.Value
	if k.literalIndex > 0 {
		result := k.invoke.ParameterAttributes(0)
		arguments = append(arguments, variable(b, result.Type("sret"), max(result.Int("align"), 1)))
	}
	for _, c := range k.captures {
		place := b.Advance(k.kernel.Parameter(localCount), b.Int64(c.offset))
		if portable.IsAggregate(c.content) {
			arguments = append(arguments, inSpace(b, place, c.argumentType().AddressSpace()))
		} else {
			arguments = append(arguments, b.Load(c.content, place))
		}
	}
	k.call(b, append(arguments, k.kernel.Parameters()[:localCount]...))
	b.ReturnVoid()
}
