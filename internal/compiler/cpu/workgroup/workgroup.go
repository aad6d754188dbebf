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

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/contract/program"
)

// Options describes the target.
type Options struct {
	Machine llvm.TargetMachine
	Model   *model.Model
	// CommonRanges and Buffers are those of program.Generate.
	CommonRanges bool
	Buffers      program.BufferPromises
	// IsLean asks for one copy of each region, and for no vectors where narrow groups would need a version of their own.
	IsLean bool
	Runner *pass.Runner
	// Explainer may be nil.
	Explainer *Explainer
}

// Compiler is the hook through which a target makes work-group code. It replaces each kernel, in
// which all calls have been inlined, by what the target's runtime launches.
type Compiler func(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error)

// Default runs the work-items of a group one at a time, and keeps all state for each of them.
func Default(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error) {
	return compileAll(module, kernels, options, func(k *kernel) (*version, error) {
		return k.compile(plainStrategy)
	})
}

// Quick is Default without the simplifications that take long.
func Quick(module llvm.Module, kernels []llvm.Value, options Options) ([]program.GroupReport, error) {
	return compileAll(module, kernels, options, func(k *kernel) (*version, error) {
		return k.compile(quickStrategy)
	})
}

// kernel is the state of one kernel's compilation.
type kernel struct {
	llvm.Builder
	Options
	plan.Facts
	function llvm.Value
	layout   llvm.Layout
	locals   *localMemory
}

// strategy says how to make one version of a kernel.
type strategy struct {
	plan.Layout
	// plain forgoes all that rests on the shapes of values.
	plain bool
	// quick, which goes with plain, puts the time to compile first.
	quick bool
	// alone serves only groups of one item, as a coroutine.
	alone bool
	// sideBySide runs a child of a bundle in each lane.
	sideBySide bool
}

var (
	plainStrategy = strategy{Layout: plan.Layout{Lanes: 1}, plain: true}
	quickStrategy = strategy{Layout: plan.Layout{Lanes: 1}, plain: true, quick: true}
	aloneStrategy = strategy{Layout: plan.Layout{Lanes: 1}, alone: true}
)

// version is one function that runs a work-group.
type version struct {
	strategy
	run     llvm.Value
	regions int
	// size counts the instructions of its regions.
	size                  int
	fixedBytes, itemBytes int64
	traits
	// fallback says why it has one lane.
	fallback string
	// cycles is what the planner expects an item to take.
	cycles   float64
	bundling bundling
}

// traits are what the runtime has to know of a version's code.
type traits struct {
	waits, hasLoops bool
	// needs has the promises on which the code rests.
	needs program.BufferPromises
	// hasLongLoops is that of program.GroupReport.
	hasLongLoops bool
	// loopsOverPipes is set when a loop calls a pipe.
	loopsOverPipes bool
	// streams is set when it has no loops, and all its accesses follow the lanes.
	streams bool
	// defersAtomics is set when each group ends by making the updates that it has summed up.
	defersAtomics bool
}

func compileAll(module llvm.Module, kernels []llvm.Value, options Options, compile func(*kernel) (*version, error)) ([]program.GroupReport, error) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	var reports []program.GroupReport
	for _, function := range kernels {
		k := &kernel{Builder: b, Options: options, Facts: plan.FactsOf(function), function: function, layout: module.Layout()}
		k.locals = &localMemory{offsets: map[llvm.Value]int64{}, lineBytes: k.Model.LineBytes}
		compiled, err := compile(k)
		if err != nil {
			return nil, fmt.Errorf("kernel %s: %w", function.Name(), err)
		}
		reports = append(reports, program.GroupReport{
			Kernel: function.Name(), Lanes: compiled.Lanes, Regions: compiled.regions, Waits: compiled.waits, Fallback: compiled.fallback,
			IsSpecialised: k.LocalSize[0] > 0, Needs: compiled.needs,
			IgnoresGroups: !k.SeesGroups && !attribute.Has(function.Attributes(), attribute.DissolvedGroups),
			HasLongLoops:  compiled.hasLongLoops, RunsItemByItem: k.runsItemByItem(compiled),
		})
		if err := k.Explainer.choose(k, compiled); err != nil {
			return nil, err
		}
		function.Replace(k.describe(compiled))
	}
	for function := range module.Functions() {
		if strings.HasPrefix(function.Name(), attribute.GangOncePrefix) && !function.IsDeclaration() {
			function.Attributes().Remove("noinline", "optnone")
			function.Attributes().Add("alwaysinline")
		}
	}
	for global := range module.Globals() {
		if global.Section() == attribute.LocalSection {
			global.Replace(global.Type().Poison())
		}
	}
	return reports, nil
}

// compile makes a version in a layout that is given.
func (k *kernel) compile(how strategy) (*version, error) {
	it := k.newItem(how)
	if err := preparing.Run(k.Runner, it); err != nil {
		return nil, err
	}
	err := finishing.Run(k.Runner, it)
	return it.version, err
}
