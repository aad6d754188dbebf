package workgroup

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"brood/internal/compiler/cpu/plan"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/program"
)

// noteCosts sums the planner's estimate by line, for the item function as the planner has seen it.
func (it *item) noteCosts() error {
	e, laid := it.Explainer, *it
	if it.Lanes == 1 { // the planner, too, prices scalar code by the shapes that a gang would have
		laid.Lanes, laid.Unscalarised = it.Model.Lanes, true
	}
	function := it.copyFunction() // explaining must change no code
	defer function.Erase()
	laid.function = function
	graph, err := flow.Normalize(function)
	if err != nil {
		return err
	}
	cycles := plan.CyclesByInstruction(laid.gangOf(laid.gangShapes(graph)), it.Lanes, func(loop *flow.Loop) bool { return laid.isRetry(graph, loop) })
	lines := map[program.Place]float64{}
	for instruction := range function.Instructions() {
		at := PlaceOf(instruction)
		lines[program.Place{File: at.File, Line: at.Line}] += cycles[instruction]
	}
	e.costs = nil
	for _, line := range slices.SortedFunc(maps.Keys(lines), program.Place.Compare) {
		if rounded := math.Round(1000*lines[line]) / 1000; rounded > 0 {
			e.costs = append(e.costs, program.Cost{Place: line, Cycles: rounded})
		}
	}
	slices.SortStableFunc(e.costs, func(a, b program.Cost) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return nil
}

// isRetry reports whether a loop can wait, and has only such loops in it.
func (it *item) isRetry(graph *flow.Graph, loop *flow.Loop) bool {
	return !slices.ContainsFunc(loop.Nodes, func(node *flow.Node) bool {
		return node.IsHeader() && !it.canWait(graph, node.Loop, it.hasSeparateBuffers())
	})
}

func (it *item) copyFunction() llvm.Value {
	function, copies := rewrite.NewHelper(it.function, it.function.Name()+".copy", it.function.ContentType()), map[llvm.Value]llvm.Value{}
	for i, parameter := range it.function.Parameters() {
		copies[parameter] = function.Parameter(i)
		function.ParameterAttributes(i).Copy(it.function.ParameterAttributes(i))
	}
	it.AtEnd(function.AddBlock("variables"))
	rewrite.CloneFrom(it.Builder, it.function.Entry(), copies)
	return function
}
