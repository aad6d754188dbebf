// Package workgroup turns a kernel, which describes one work-item, into a function that runs a whole
// work-group on one thread.
//
// The kernel is cut into regions at its barriers, and at the yield points of loops that wait. Each
// region becomes a function, and a driver runs one region after another over all work-items. What
// lives from one region to the next is kept in the group's frame, so that a group can stop and go on.
package workgroup

import (
	"fmt"
	"strings"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/mark"
	"brood/internal/program"
)

// Options describes the target.
type Options struct {
	Machine llvm.TargetMachine
	Model   *model.Model
	// UsualRanges and SeparateBuffers are those of program.Generate.
	UsualRanges, SeparateBuffers bool
	// Explainer may be nil.
	Explainer *Explainer
}

// Compiler is the hook through which a target makes work-group code. It replaces each kernel, in
// which all calls have been inlined, by what the target's runtime launches.
type Compiler func(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error)

// Default runs the work-items of a group one at a time, and keeps all state for each of them.
func Default(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error) {
	return compileAll(module, kernels, options, func(k *kernel) (*version, error) {
		return k.compile(strategy{lanes: 1, plain: true})
	})
}

// kernel is the state of one kernel's compilation.
type kernel struct {
	llvm.Builder
	Options
	function     llvm.Value
	layout       llvm.Layout
	locals       *localMemory
	subGroupSize int64
	// seesGroups is set when the result can depend on how the range is cut into groups.
	seesGroups             bool
	hasLoops, callsRuntime bool
	needsSeparateBuffers   bool
	// streams is set when it has no loops, and all its accesses follow the lanes.
	streams  bool
	fallback string
}

// strategy says how to make one version of a kernel.
type strategy struct {
	lanes int
	// along is the dimension in which the lanes lie.
	along int
	// flat lays the lanes along the linear id instead.
	flat bool
	// whole leaves each item's long vectors as they are.
	whole bool
	// plain forgoes all that rests on the shapes of values.
	plain bool
}

// version is one function that runs a work-group.
type version struct {
	strategy
	run                   llvm.Value
	regions               int
	fixedBytes, itemBytes int64
	waits                 bool
}

func compileAll(module llvm.Module, kernels []llvm.Value, options Options, compile func(*kernel) (*version, error)) ([]program.GroupReport, error) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	var reports []program.GroupReport
	for _, function := range kernels {
		k := &kernel{Builder: b, Options: options, function: function, layout: module.Layout()}
		k.locals = &localMemory{offsets: map[llvm.Value]int64{}, lineBytes: k.Model.LineBytes}
		k.subGroupSize = subGroupSize(function)
		k.seesGroups = k.subGroupSize > 0
		compiled, err := compile(k)
		if err != nil {
			return nil, fmt.Errorf("kernel %s: %w", function.Name(), err)
		}
		reports = append(reports, program.GroupReport{
			Kernel: function.Name(), Lanes: compiled.lanes, Regions: compiled.regions, Waits: compiled.waits, Fallback: k.fallback,
			IsSized: k.requiredSize(0) > 0, NeedsSeparateBuffers: k.needsSeparateBuffers,
		})
		k.Explainer.choose(function.Name(), compiled.strategy)
		function.Replace(k.describe(compiled))
	}
	for function := range module.Functions() {
		if strings.HasPrefix(function.Name(), mark.GangOncePrefix) && !function.IsDeclaration() {
			function.Attributes().Remove("noinline", "optnone")
			function.Attributes().Add("alwaysinline")
		}
	}
	for global := range module.Globals() {
		if global.Section() == mark.LocalSection {
			global.Replace(global.Type().Poison())
		}
	}
	return reports, nil
}

func (k *kernel) compile(how strategy) (*version, error) {
	it, err := k.prepare(how)
	if err != nil {
		return nil, err
	}
	defer it.function.Erase()
	return it.finish()
}

// prepare takes the steps that do not depend on the number of lanes, if there are several.
func (k *kernel) prepare(how strategy) (*item, error) {
	it := k.newItem(how)
	if err := it.optimize(); err != nil {
		return it, err
	}
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return it, err
	}
	k.hasLoops = k.hasLoops || len(graph.Loops) > 0
	it.answerRoutineQuestions(graph)
	return it, nil
}

// finish makes a version, in the steps that the files of this package describe.
func (it *item) finish() (*version, error) {
	it.markUnsharedAtomics()
	it.placePrivateMemory()
	if err := it.addYieldPoints(); err != nil {
		return nil, err
	}
	if it.lanes > 1 && !it.waits {
		it.fenceSubGroupBarriers()
	} else if err := it.rejoinSubGroups(); err != nil {
		return nil, err
	}
	it.Explainer.begin(it)
	regions, err := it.cut()
	if err != nil {
		return nil, err
	}
	it.Explainer.noteRegions(regions)
	for _, region := range regions.all {
		if it.lanes > 1 {
			err = it.widen(region)
		} else if !it.plain {
			err = it.vectorizeLoops(region.function)
		}
		if err != nil {
			return nil, err
		}
		it.unlockUnsharedAtomics(region.function)
	}
	return it.drive(regions), nil
}
