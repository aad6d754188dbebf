// Package children looks at all the launches of each block in a module, in which every call has been inlined. It finds the
// blocks whose ranges are known, and those whose small children can be bundled. See builtin/library/intrinsics.h.
package children

import (
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
	"brood/internal/compiler/pass"
	"brood/internal/contract/abi"
)

var (
	bundles     = pass.NewSwitch("bundles")
	knownRanges = pass.NewSwitch("known-child-ranges")
)

const siteQuestion = "__brood_child_site"

// Survey marks the kernels with what it finds, and answers the library's questions.
func Survey(module llvm.Module, machine llvm.TargetMachine, runner *pass.Runner) error {
	if module.Function(siteQuestion).IsNil() {
		return nil
	}
	kernels, byBlock := lower.MarkedKernels(module), map[llvm.Value][]launch{}
	byParent, areAllKnown := map[llvm.Value][]launch{}, true
	for _, parent := range kernels {
		byParent[parent] = launchesIn(parent)
		for _, l := range byParent[parent] {
			byBlock[l.block] = append(byBlock[l.block], l)
			areAllKnown = areAllKnown && l.block.IsFunction()
		}
	}
	ignoresGroups := map[llvm.Value]int64{}
	for _, block := range kernels {
		launches, facts := byBlock[block], plan.FactsOf(block)
		if len(launches) == 0 || !areAllKnown {
			continue
		}
		if !facts.SeesGroups {
			ignoresGroups[block] = 1
		}
		if runner.Allows(knownRanges) {
			markRange(block, launches, facts.SeesGroups)
		}
		if runner.Allows(bundles) && !facts.SharesWithinGroup && !facts.UsesPipes {
			markRecords(block, launches)
		}
	}
	for _, parent := range kernels {
		numberSites(parent, byParent[parent])
		if slices.ContainsFunc(byParent[parent], launch.mayAwaitGroup) {
			parent.Attributes().SetText(attribute.ChildrenAwaitGroups, "")
		}
	}
	markInvariantCaptures(module, kernels)
	answer(module, "__brood_ignores_groups", func(block llvm.Value) int64 { return ignoresGroups[block] })
	answer(module, "__brood_record_bytes", func(block llvm.Value) int64 { return read(block, attribute.RecordBytes) })
	answer(module, "__brood_record_dimensions", func(block llvm.Value) int64 { return read(block, attribute.RecordDimensions) })
	return module.RunPasses("function(sccp,early-cse,simplifycfg)", machine)
}

func read(block llvm.Value, key string) int64 {
	if !block.IsFunction() {
		return 0
	}
	return attribute.Read(block.Attributes(), key)
}

func answer(module llvm.Module, question string, about func(block llvm.Value) int64) {
	if function := module.Function(question); !function.IsNil() {
		for _, call := range function.Users() {
			call.Replace(call.Type().Const(about(call.Operand(0))))
		}
	}
}

// markRecords lays out the records of a block's bundles, as abi/kernel.h describes.
func markRecords(block llvm.Value, launches []launch) {
	first := slices.IndexFunc(launches, launch.mayBeBundled)
	if first < 0 || attribute.Has(block.Attributes(), attribute.CapturesByPointer) {
		return
	}
	dimensions := max(launches[first].dimensions, 1)
	if all(launches, launch.isOneItem) {
		dimensions = 0
	}
	alignment := max(read(block, attribute.ArgumentAlignment), 8)
	bytes := (max(read(block, attribute.ArgumentBytes)+dimensions*abi.ExtentBytes, 1) + alignment - 1) / alignment * alignment
	if bytes <= abi.MaxRecordBytes && alignment <= abi.FrameAlignment {
		attribute.Write(block.Attributes(), attribute.RecordBytes, bytes)
		attribute.Write(block.Attributes(), attribute.RecordDimensions, dimensions)
	}
}

// numberSites gives the launches with the same block and flags one number.
func numberSites(parent llvm.Value, launches []launch) {
	var sites []launch
	for _, l := range launches {
		site := -1
		if l.mayBeBundled() && read(l.block, attribute.RecordBytes) > 0 {
			site = slices.IndexFunc(sites, func(other launch) bool { return other.block == l.block && other.flags == l.flags })
			if site < 0 && len(sites) < abi.MaxSites {
				site, sites = len(sites), append(sites, l)
			}
		}
		l.question.Replace(l.question.Type().Const(int64(site)))
	}
	attribute.Write(parent.Attributes(), attribute.SiteCount, int64(len(sites)))
}

func all(launches []launch, holds func(launch) bool) bool {
	return !slices.ContainsFunc(launches, func(l launch) bool { return !holds(l) })
}
