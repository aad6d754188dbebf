package workgroup

import (
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// An ordinary store first fetches its line. A launch that fills a buffer larger than the caches gains nothing
// by that, so its stores are non-temporal. Those are weakly ordered: the runtime fences them.

// streamingLanes is on the group functions that BypassCaches may change.
const streamingLanes = "brood-streaming-lanes"

// markStreaming takes the only version of a kernel.
func (k *kernel) markStreaming(v *version) {
	if v.streams && v.Along == 0 && k.CommonRanges && !k.SeesGroups && !k.IsBlock && !k.CallsRuntime {
		attribute.Write(v.run.Attributes(), streamingLanes, int64(v.Lanes))
	}
}

// BypassCaches must follow LLVM's optimiser, which would merge the two forms of a store.
func BypassCaches(module llvm.Module, m *model.Model) {
	k := &kernel{Builder: module.Context().NewBuilder(), Options: Options{Model: m}, layout: module.Layout()}
	defer k.Dispose()
	for function := range module.Functions() {
		lanes := attribute.Read(function.Attributes(), streamingLanes)
		if lanes == 0 {
			continue
		}
		code := slices.Collect(function.Instructions())
		if slices.ContainsFunc(code, mayPublish) {
			continue
		}
		for _, store := range slices.DeleteFunc(code, func(store llvm.Value) bool { return !k.writesWholeLines(store) }) {
			k.bypassIfLarge(store, lanes)
		}
	}
}

func mayPublish(instruction llvm.Value) bool {
	_, isAccess := rewrite.AccessOf(instruction)
	return instruction.Opcode() == llvm.Fence || isAccess && !rewrite.IsPlain(instruction)
}

// writesWholeLines reports whether an instruction may do that, in a buffer that its function does not read.
func (k *kernel) writesWholeLines(store llvm.Value) bool {
	if store.Opcode() != llvm.Store {
		return false
	}
	t, buffer := store.Operand(0).Type(), store.Operand(1)
	for buffer.Opcode() == llvm.GetElementPtr {
		buffer = buffer.Operand(0)
	}
	isBuffer := isArgument(buffer) || buffer.Opcode() == llvm.IntToPtr && isArgument(buffer.Operand(0)) // as in a struct
	return t.Kind() == llvm.VectorKind && int64(k.layout.Bits(t))%(8*k.Model.LineBytes) == 0 && isBuffer && isOnlyWritten(buffer)
}

func isOnlyWritten(pointer llvm.Value) bool {
	return !slices.ContainsFunc(pointer.Users(), func(user llvm.Value) bool {
		if user.Opcode() == llvm.GetElementPtr {
			return !isOnlyWritten(user)
		}
		return user.Opcode() == llvm.Load || user.IntrinsicName() == "llvm.masked.load"
	})
}

// bypassIfLarge makes one test of the launch's size and the address's alignment.
func (k *kernel) bypassIfLarge(store llvm.Value, lanes int64) {
	function, value, address := store.Block().Function(), store.Operand(0), store.Operand(1)
	k.Before(function.Entry().First())
	size := func(dimension field) llvm.Value {
		return k.read(function.Parameter(groupParameter), globalSizeField+dimension)
	}
	isLarge := k.ICmp(llvm.UGE, k.Mul(k.Mul(size(0), size(1)), size(2)), k.Int64(k.Model.MinBypassedBytes*lanes/k.layout.Size(value.Type())))
	mustBeClear := k.Select(isLarge, k.Int64(k.Model.LineBytes-1), k.Int64(-1))

	rest := rewrite.SplitBefore(k.Builder, store, "stored")
	k.Locate(store)
	bypasses := k.ICmp(llvm.EQ, k.And(k.Cast(llvm.PtrToInt, address, mustBeClear.Type()), mustBeClear), k.Int64(0))
	rewrite.If(k.Builder, bypasses, func() []llvm.Value {
		bypassing := k.Store(value, address)
		bypassing.SetAlignment(k.Model.LineBytes)
		bypassing.SetNonTemporal()
		return nil
	}, func() []llvm.Value {
		k.Insert(store.Detach())
		return nil
	})
	k.Jump(rest)
}
