package access

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// WalkSteps returns how many steps to take at once in a short loop whose lanes walk along rows of their own, as
// in a[item * width + i], or 0 for any other. Once it is unrolled, Merge moves those steps together.
// Of a divergent loop, that goes for the iterations which all lanes make.
func (g *Gang) WalkSteps(loop *flow.Loop) (steps int) {
	body := slices.Collect(loop.Header.Block.Instructions())
	if len(loop.Nodes) > 1 || len(body) > g.Model.MaxWalkInstructions {
		return 0
	}
	if _, isCounted := loop.Count(); g.Shapes.IsDivergent(loop) && !isCounted {
		return 0
	}
	for _, instruction := range body {
		a, ok := g.Classify(instruction)
		if TouchesMemory(instruction) && (!ok || !rewrite.IsPlain(instruction)) {
			return 0
		}
		if ok && a.IsPlainNumber() && a.IsScattered() && a.Origin.showsCounterOf(loop) {
			if step, _ := g.StepIn(loop, a.Address); step == a.Size {
				steps = max(steps, g.Model.WalkSteps[min(a.Size/4, 1)])
			}
		}
	}
	return steps
}

// CanMergeSteps reports whether a loop's accesses can pass those of its later iterations: none may touch what
// another stores, but at a known distance.
func (g *Gang) CanMergeSteps(loop *flow.Loop) bool {
	places := g.placesIn(loop)
	return places != nil && !slices.ContainsFunc(places, func(store Place) bool {
		return store.Writes && slices.ContainsFunc(places, func(other Place) bool { return other.Origin != store.Origin && other.mayTouch(store) })
	})
}

// showsCounterOf is false where an index may wrap, so that Merge could not tell how far apart the steps lie.
func (o Origin) showsCounterOf(loop *flow.Loop) bool {
	return slices.ContainsFunc(append(o.terms[:o.count], term{value: o.base}), func(t term) bool {
		return t.value.Opcode() == llvm.Phi && t.value.Block() == loop.Header.Block
	})
}
