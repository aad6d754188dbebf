package workgroup

import (
	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/simd"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// arrange chooses how the lanes lie, and how many there are, in each vector version. One is enough
// if the size of a group is known, or if the runtime may cut the range to suit it.
func (it *item) arrange() ([]strategy, error) {
	graph, err := flow.Normalize(it.function)
	if err != nil {
		return nil, err
	}
	native, width, rows := it.strategy, it.LocalSize[0], it.LocalSize[1]*it.LocalSize[2]
	if it.SubGroupSize > 0 {
		native.flat = rows > 1 && width%it.SubGroupSize != 0
		return []strategy{native}, nil
	}
	if it.mayWait(graph) {
		return []strategy{native}, nil
	}
	best := it.bestInRows(graph)
	flat := strategy{lanes: best.lanes, flat: true}
	switch {
	case rows > 1 && width <= int64(best.lanes/2) && it.gainsFromFlat(graph):
		flat.lanes = fitLanes(flat.lanes, width*rows)
		return []strategy{flat}, nil
	case width > 0:
		best.lanes = fitLanes(best.lanes, width)
		return []strategy{best}, nil
	case it.SeesGroups && best != native:
		return []strategy{best, native}, nil
	case it.IsBlock && it.parameter(globalIDParameter+1).HasUsers() && best.along == 0 && it.gainsFromFlat(graph):
		return []strategy{flat, best}, nil // a child's whole range may be a small tile
	default:
		return []strategy{best}, nil
	}
}

func (it *item) bestInRows(graph *flow.Graph) strategy {
	best, shapes := it.strategy, it.gangShapes(graph)
	if !it.SeesGroups && it.parameter(globalIDParameter+1).HasUsers() {
		turned := *it
		turned.along = 1
		if other := turned.gangShapes(graph); 2*scatteredWeight(other) < scatteredWeight(shapes) {
			best, shapes = turned.strategy, other
		}
	}
	it.streams = !it.hasLoops && scatteredWeight(shapes) == 0
	best.lanes *= simd.RegistersForEachValue(shapes, simd.Options{Gang: *it.gangOf(shapes)})
	return best
}

// fitLanes halves the lanes while half of them would have no item.
func fitLanes(lanes int, items int64) int {
	const narrowestVector = 4
	for lanes > narrowestVector && items <= int64(lanes/2) {
		lanes /= 2
	}
	return lanes
}

// scatteredWeight weighs the accesses that each lane makes apart.
func scatteredWeight(shapes *shape.Analysis) int {
	return weight(shapes.Graph, func(instruction llvm.Value) int {
		switch {
		case !access.IsScattered(shapes, instruction):
			return 0
		case instruction.Opcode() == llvm.Store: // which must fetch its line and write it back
			return 3
		default:
			return 1
		}
	})
}

// weight adds up the costs of instructions, and of those in loops many times.
func weight(graph *flow.Graph, cost func(instruction llvm.Value) int) int {
	const iterations = 8
	total := 0
	for _, node := range graph.Nodes {
		times := 1
		for loop := node.Loop; loop != nil && times < 1<<20; loop = loop.Parent {
			times *= iterations
		}
		for instruction := range node.Block.Instructions() {
			total += times * cost(instruction)
		}
	}
	return total
}
