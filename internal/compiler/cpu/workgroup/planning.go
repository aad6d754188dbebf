package workgroup

import (
	"slices"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

func (it *item) planner() (p plan.Planner, err error) {
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return p, err
	}
	p = plan.Planner{Facts: it.Facts, Model: it.Model, Runner: it.Runner, UsesSecondID: isUsedInWork(it.parameter(globalIDParameter + 1)), Waits: it.mayWait(graph)}
	p.OnlyBlocks = p.Waits && it.onlyBlocks(graph)
	p.Analyse = func(layout plan.Layout) *access.Gang {
		laid := *it
		laid.Along, laid.Unscalarised = layout.Along, layout.Unscalarised
		isFlat := layout.Flat
		if d := slices.IndexFunc(it.LocalSize[:], func(size int64) bool { return size != 1 }); isFlat && d > 0 && it.UniformGroups && it.endsAt(d) {
			laid.Along, isFlat = d, false // the group is one line, so its linear id is its id along that
		}
		if !isFlat {
			return laid.gangOf(laid.gangShapes(graph))
		}
		varying := map[llvm.Value]shape.Shape{} // this function was not made flat, so its ids stand in for those that would be
		for _, id := range it.function.Parameters()[localIDParameter:] {
			varying[id] = shape.Varying
		}
		return laid.gangOf(shape.OfGang(graph, varying, it.Lanes))
	}
	return p, nil
}

// isUsedInWork is false for an id that only names its item in the reports of checks.
func isUsedInWork(id llvm.Value) bool {
	return slices.ContainsFunc(id.Users(), func(user llvm.Value) bool {
		if user.Opcode().IsCast() {
			return isUsedInWork(user)
		}
		return user.CalleeName() != attribute.ReportCall
	})
}

// planUnvectorized comes while the item's own vectors are still in one piece.
func (it *item) planUnvectorized() error {
	p, err := it.planner()
	if err == nil {
		var isFinal bool
		if it.choices.unvectorized, isFinal = p.Unvectorized(); isFinal {
			it.choices.chosen = []plan.Candidate{it.choices.unvectorized}
		}
	}
	return err
}

func (it *item) planGangs() error {
	p, err := it.planner()
	if err == nil {
		it.choices.chosen = p.Choose(it.choices.unvectorized)
	}
	return err
}

func isUnplanned(it *item) bool { return it.choices != nil && it.choices.chosen == nil }

// isKept is false for the function on which the planner has settled for another.
func isKept(it *item) bool { return it.choices == nil || it.choices.chosen == nil }
