package workgroup

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// mostCopies is how many regions may share the same code. Each has its own copy of it.
const mostCopies = 4

// groupShapes analyses the item function for the work-items of a group.
func (it *item) groupShapes(graph *flow.Graph) *shape.Analysis {
	parameters := it.function.Parameters()
	return shape.OfGroup(graph, append(parameters[laneParameter:], parameters[recordParameter]))
}

// limitOverlap adds barriers where too many regions flow together, and all items are sure to come.
// Otherwise a run of barriers that can be skipped makes code that grows with its square.
func (it *item) limitOverlap() error {
	if it.plain || it.waits || !it.seesGroups {
		return nil
	}
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return err
	}
	group := it.groupShapes(graph)
	// A region is known by the node in which it starts.
	leaving := make([]flow.Set, len(graph.Nodes))
	for _, node := range graph.Nodes {
		var arriving flow.Set
		for _, predecessor := range node.Predecessors {
			arriving = arriving.With(leaving[predecessor.Index]...)
		}
		if len(arriving) > mostCopies && !group.IsPartial(node) && len(node.Successors) > 0 {
			it.Before(node.Block.FirstAfterPhis())
			it.callCut(barrierCall)
		}
		if node.Index == 0 || slices.ContainsFunc(slices.Collect(node.Block.Instructions()), isCut) {
			arriving = flow.Set{node}
		}
		leaving[node.Index] = arriving
	}
	return nil
}

func isCut(instruction llvm.Value) bool {
	name := instruction.CalleeName()
	return name == barrierCall || name == subGroupBarrierCall || name == yieldCall
}
