package workgroup

import (
	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/abi"
)

var childrenInTurn = pass.NewSwitch("children-in-turn")

// bundling has the functions of struct brood_bundling. Without either, the runtime calls the block for each child.
type bundling struct {
	inTurn, inLanes llvm.Value
	plan.SideBySide
}

// recordBytes is 0 unless the children of a block can run with no scheduler between them.
func (k *kernel) recordBytes(v *version) int64 {
	if v.waits {
		return 0
	}
	return k.number(attribute.RecordBytes)
}

// appendsInGangs is false for a kernel whose gangs leave their children to the runtime.
func (k *kernel) appendsInGangs() bool { return k.number(attribute.SiteCount) <= k.Model.MaxGangSites }

// addBundling gives the version that chooses among some others a function for a whole bundle, if that pays.
func (k *kernel) addBundling(chooser *version, versions []*version) error {
	if k.recordBytes(chooser) == 0 {
		return nil
	}
	size := 0
	for _, v := range versions {
		size += v.size
	}
	canBeInlined := !chooser.hasLoops && !k.CallsRuntime && size <= k.Model.MaxInlinedChild && k.Runner.Allows(childrenInTurn)
	err := k.addSideBySide(chooser, canBeInlined)
	if err == nil && canBeInlined && chooser.bundling.inLanes.IsNil() {
		chooser.bundling.inTurn = k.loopOverRecords(versions)
	}
	return err
}

// loopOverRecords builds run_in_turn around a copy of each version, to which most of the group is then constant.
func (k *kernel) loopOverRecords(versions []*version) llvm.Value {
	run := k.newGroupFunction(".in_turn", false)
	bytes, dimensions := k.number(attribute.RecordBytes), k.number(attribute.RecordDimensions)
	word, shared := k.Context.Int(64), run.Parameter(groupParameter)
	group := k.Variable(word.Array(int(groupFields)))
	set := func(f field, value llvm.Value) { k.Store(value, k.fieldAddress(group, f)) }
	for d := range field(3) {
		set(groupIDField+d, k.Int64(0))
		set(numGroupsField+d, k.Int64(1))
	}
	set(workDimField, k.Int64(max(dimensions, 1)))
	set(localBytesField, k.Int64(0))
	set(frameBytesField, k.read(shared, frameBytesField))
	set(resumeField, k.Int64(0))
	rewrite.For(k.Builder, k.Mul(k.Load(word, k.fieldAddress(shared, localSizeField)), k.Int64(bytes)), bytes, func(offset llvm.Value) {
		record := k.Advance(run.Parameter(argumentsParameter), offset)
		end := k.Advance(record, k.Int64(bytes))
		k.CompilerFence() // after a fault, the runtime goes on with that child
		k.Store(end, k.fieldAddress(shared, resumeField)).SetVolatile()
		k.CompilerFence()
		for d := range int64(3) {
			size, from := k.Int64(1), k.Int64(0)
			if at := (d - dimensions) * abi.ExtentBytes; d < dimensions {
				size, from = k.loadBelow(end, at, abi.MaxSmallItems+1), k.loadBelow(end, at+abi.ExtentBytes/2, 1<<31-abi.MaxSmallItems)
			}
			set(localSizeField+field(d), size)
			set(enqueuedLocalSizeField+field(d), size)
			set(globalSizeField+field(d), size)
			set(globalOffsetField+field(d), from)
		}
		done := k.AddBlock("child.done")
		k.dispatch(versions, group, func(v *version) {
			k.Call(v.run, record, group, run.Parameter(frameParameter)).Attributes().Add("alwaysinline")
			k.Jump(done)
		})
		k.AtEnd(done)
	})
	k.Return(k.Int32(statusDone))
	return run
}

// loadBelow reads a field of an extent, and tells LLVM its limit.
func (k *kernel) loadBelow(address llvm.Value, offset, limit int64) llvm.Value {
	value := k.Load(k.Context.Int(32), k.Advance(address, k.Int64(offset)))
	k.Intrinsic("llvm.assume", nil, k.ICmp(llvm.ULT, value, k.Int32(limit)))
	return k.Cast(llvm.ZExt, value, k.Context.Int(64))
}
