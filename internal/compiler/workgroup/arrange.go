package workgroup

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/shape"
	"brood/internal/compiler/simd"
)

// arrange chooses the dimension in which the lanes lie, and how many there are.
func (it *item) arrange() (strategy, error) {
	graph, err := flow.Normalize(it.function)
	if err != nil || it.subGroupSize > 0 || slices.ContainsFunc(graph.Loops, func(loop *flow.Loop) bool { return canWait(graph, loop) }) {
		return it.strategy, err
	}
	best, shapes := it.strategy, it.gangShapes(graph)
	if !it.seesGroups && it.parameter(globalIDParameter+1).HasUsers() {
		turned := *it
		turned.along = 1
		if other := turned.gangShapes(graph); 2*scatteredWeight(other) < scatteredWeight(shapes) {
			best, shapes = turned.strategy, other
		}
	}
	registers := 16
	if it.Lanes >= simd.MaskRegisterLanes {
		registers = 32
	}
	best.lanes *= simd.RegistersForEachValue(shapes, registers)
	return best, nil
}

// scatteredWeight counts the accesses that each lane makes apart, and those in loops many times.
func scatteredWeight(shapes *shape.Analysis) int {
	const iterations = 8
	total := 0
	for _, node := range shapes.Graph.Nodes {
		weight := 1
		for loop := node.Loop; loop != nil && weight < 1<<20; loop = loop.Parent {
			weight *= iterations
		}
		for instruction := range node.Block.Instructions() {
			if simd.IsScattered(shapes, instruction) {
				total += weight
			}
		}
	}
	return total
}
