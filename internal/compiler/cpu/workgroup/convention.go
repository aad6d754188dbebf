package workgroup

import (
	"cmp"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/abi"
)

// This file is the compiler's side of internal/contract/abi/kernel.h.

// field is the index of a 64-bit word of struct brood_group.
type field int64

const (
	groupIDField           = field(abi.GroupID / 8)
	localSizeField         = field(abi.GroupLocalSize / 8)
	enqueuedLocalSizeField = field(abi.GroupEnqueuedLocalSize / 8)
	numGroupsField         = field(abi.GroupNumGroups / 8)
	globalSizeField        = field(abi.GroupGlobalSize / 8)
	globalOffsetField      = field(abi.GroupGlobalOffset / 8)
	workDimField           = field(abi.GroupWorkDim / 8)
	localBytesField        = field(abi.GroupLocalBytes / 8)
	frameBytesField        = field(abi.GroupFrameBytes / 8)
	resumeField            = field(abi.GroupResume / 8)
	givesWayField          = field(abi.GroupGivesWay / 8)
	contextField           = field(abi.GroupContext / 8)
	checkerField           = field(abi.GroupChecker / 8)
	groupFields            = field(abi.SizeofGroup / 8)
)

const (
	statusDone     = abi.StatusDone
	statusWaiting  = abi.StatusWaiting
	statusDiverged = abi.StatusDiverged
	statusBlocked  = abi.StatusBlocked
	statusStopped  = abi.StatusStopped

	frameAlignment = abi.FrameAlignment
)

func roundUp(size, alignment int64) int64 { return (size + alignment - 1) / alignment * alignment }

// number reads an attribute of the kernel.
func (k *kernel) number(key string) int64 { return attribute.Read(k.function.Attributes(), key) }

func (k *kernel) pointerType() llvm.Type { return k.Context.Pointer(0) }

func (k *kernel) fieldAddress(group llvm.Value, f field) llvm.Value {
	return k.Advance(group, k.Int64(8*int64(f)))
}

func (k *kernel) read(group llvm.Value, f field) llvm.Value {
	if size := k.knownSize(f); size > 0 {
		return k.Int64(size)
	}
	isUnused := k.Dimensions > 0 && f < workDimField && int64(f%3) >= k.Dimensions
	switch kind := f - f%3; {
	case f == workDimField && k.Dimensions > 0:
		return k.Int64(k.Dimensions)
	case kind == globalOffsetField && (isUnused || k.HasNoOffset), kind == groupIDField && isUnused:
		return k.Int64(0)
	case isUnused:
		return k.Int64(1)
	}
	return k.Load(k.Context.Int(64), k.fieldAddress(group, f))
}

// knownSize returns the value of a field of the group, or 0 if only the launch tells.
func (k *kernel) knownSize(f field) int64 {
	dimension := f % 3
	if kind := f - dimension; kind == enqueuedLocalSizeField || kind == localSizeField && k.UniformGroups {
		return k.LocalSize[dimension]
	}
	return 0
}

// newGroupFunction starts a function of the type of brood_kernel.run.
func (k *kernel) newGroupFunction(suffix string, waits bool) llvm.Value {
	pointer := k.pointerType()
	run := rewrite.NewHelper(k.function, k.function.Name()+".group"+suffix,
		llvm.FunctionType(k.Context.Int(32), pointer, pointer, pointer))
	run.Attributes().Remove("alwaysinline")
	k.promiseParameters(run)
	if waits { // pointers into the frame then outlive a call
		run.ParameterAttributes(frameParameter).Remove("noalias")
	}
	k.AtEnd(run.AddBlock("entry"))
	return run
}

// promiseParameters tells LLVM what the runtime guarantees of the arguments, the group and the frame.
func (k *kernel) promiseParameters(function llvm.Value) {
	promise := func(parameter int, bytes, alignment int64) {
		attributes := function.ParameterAttributes(parameter)
		attributes.Add("noalias", "noundef")
		attributes.SetInt("align", max(alignment, 1))
		if bytes > 0 {
			attributes.SetInt("dereferenceable", bytes)
		}
	}
	promise(argumentsParameter, k.number(attribute.ArgumentBytes), k.number(attribute.ArgumentAlignment))
	promise(groupParameter, 8*int64(groupFields), 8)
	promise(frameParameter, 0, frameAlignment)
	function.ParameterAttributes(argumentsParameter).Add("readonly")
}

// describe exports a struct brood_kernel.
func (k *kernel) describe(v *version) llvm.Value {
	module, attributes := k.function.Module(), k.function.Attributes()
	constant := func(name string, value llvm.Value) llvm.Value {
		global := module.AddGlobal(name, value.Type())
		global.SetInitializer(value)
		global.SetReadOnly(true)
		return global
	}
	name := constant("name."+k.function.Name(), k.Context.ConstString(k.function.Name()))
	name.SetLinkage(llvm.Private)

	// An item may wait for the child of another group, which would never start if the two were joined.
	mayAwaitEarlierGroup := v.waits && attribute.Has(attributes, attribute.ChildrenAwaitGroups)
	var flags int64
	for flag, holds := range map[int64]bool{
		abi.FlagWaits:             v.waits,
		abi.FlagHasBarriers:       v.itemBytes > 0 || v.regions > 1,
		abi.FlagCapturesByPointer: attribute.Has(attributes, attribute.CapturesByPointer),
		abi.FlagFlushesDenormals:  attribute.Has(attributes, attribute.FlushesDenormals),
		abi.FlagHasNoLoops:        !v.hasLoops,
		abi.FlagUsesContext:       k.CallsRuntime,
		abi.FlagUsesPipes:         k.UsesPipes,
		abi.FlagOrdersPipes:       k.OrdersPipes,
		abi.FlagIsQuick:           v.quick,
		abi.FlagWantsLongGroups:   v.streams || v.defersAtomics,
		abi.FlagLanesAlongY:       v.Along == 1,
		abi.FlagIgnoresGroups:     !k.SeesGroups && !mayAwaitEarlierGroup,
	} {
		if holds {
			flags |= flag
		}
	}
	orNull := func(function llvm.Value) llvm.Value { return cmp.Or(function, k.pointerType().Zero()) }
	run, runItems := v.run, llvm.Value{}
	if k.runsItemByItem(v) {
		run, runItems = module.Declare("brood_run_item_by_item", v.run.ContentType()), v.run
	}
	if attribute.Has(attributes, attribute.Checked) {
		run, runItems = module.Declare("brood_check_run_group", v.run.ContentType()), v.run
	}
	fields := [abi.SizeofKernel / 8]llvm.Value{
		abi.KernelRun / 8:                run,
		abi.KernelRunItems / 8:           orNull(runItems),
		abi.KernelName / 8:               name,
		abi.KernelLocalVariableBytes / 8: k.Int64(roundUp(k.locals.bytes, frameAlignment)),
		abi.KernelFixedBytes / 8:         k.Int64(v.fixedBytes),
		abi.KernelItemBytes / 8:          k.Int64(v.itemBytes),
		abi.KernelLanes / 8:              k.Int64(int64(v.Lanes)),
		abi.KernelFlags / 8:              k.Int64(flags),
		abi.KernelArgumentBytes / 8:      k.Int64(k.number(attribute.ArgumentBytes)),
		abi.KernelArgumentAlignment / 8:  k.Int64(k.number(attribute.ArgumentAlignment)),
		abi.KernelCaptureOffset / 8:      k.Int64(k.number(attribute.CaptureOffset)),
		abi.KernelSiteCount / 8:          k.Int64(k.number(attribute.SiteCount)),
		abi.KernelRecordBytes / 8:        k.Int64(k.recordBytes(v)),
		abi.KernelRecordDimensions / 8:   k.Int64(k.number(attribute.RecordDimensions)),
		abi.KernelRunInTurn / 8:          orNull(v.bundling.inTurn),
		abi.KernelRunInLanes / 8:         orNull(v.bundling.inLanes),
		abi.KernelBundleLanes / 8:        k.Int64(int64(v.bundling.Lanes)),
		abi.KernelMinChildren / 8:        k.Int64(int64(v.bundling.MinChildren)),
		abi.KernelMaxItems / 8:           k.Int64(int64(v.bundling.MaxItems)),
	}
	return constant("kernel."+k.function.Name(), k.Context.ConstStruct(fields[:]...))
}
