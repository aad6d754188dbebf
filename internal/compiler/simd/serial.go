package simd

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// Rough costs, in quarters of a cycle.
const (
	scalarCost       = 1
	vectorCost       = 2
	gatherCostByLane = 6
	// guessCost is for a branch that differs by item, and so is often predicted wrongly.
	guessCost = 8
	// leastIterationCost is for the chain from one iteration to the next.
	leastIterationCost = 16
)

// OutlineSerialLoops turns loops that are quicker one lane after another into calls, which Widen then
// runs so. Such a loop is mostly gathers, and would idle about half of its lanes waiting for the
// longest. It reports whether it changed the function, which must then be analysed again.
func OutlineSerialLoops(shapes *shape.Analysis, options Options) bool {
	index := slices.IndexFunc(shapes.Graph.Loops, func(loop *flow.Loop) bool {
		return shapes.IsDivergent(loop) && len(loop.Exits) == 1 && isQuickerSerially(shapes, loop, options.Lanes)
	})
	if index < 0 {
		return false
	}
	loop := shapes.Graph.Loops[index]
	b := loop.Header.Block.Value().Type().Context().NewBuilder()
	defer b.Dispose()
	rewrite.Outline(b, shapes.Graph, loop)
	return true
}

func isQuickerSerially(shapes *shape.Analysis, loop *flow.Loop, lanes int) bool {
	scalar, vector := -guessCost, 0 // the exit is guessed wrongly only once
	for _, node := range loop.Nodes {
		if node.IsHeader() && node.Loop != loop && !isQuickerSerially(shapes, node.Loop, lanes) {
			return false
		}
		for instruction := range node.Block.Instructions() {
			switch opcode := instruction.Opcode(); {
			case needsGang(instruction):
				return false
			case opcode == llvm.Br && shapes.Of(instruction.Condition()) != shape.Uniform:
				scalar += guessCost
			case isScattered(shapes, instruction):
				scalar, vector = scalar+2*scalarCost, vector+gatherCostByLane*lanes
			case opcode != llvm.Phi && opcode != llvm.GetElementPtr:
				scalar, vector = scalar+scalarCost, vector+vectorCost
			}
		}
	}
	return max(scalar, leastIterationCost)*lanes/2 < vector
}

// needsGang reports whether an instruction rests on the lanes running together.
func needsGang(instruction llvm.Value) bool {
	name := instruction.CalleeName()
	return name == shape.GangRank || name == shape.GangSize || shape.IsGangOnce(instruction) || instruction.Opcode() == llvm.Fence
}

func isScattered(shapes *shape.Analysis, instruction llvm.Value) bool {
	switch instruction.Opcode() {
	case llvm.Load, llvm.AtomicRMW, llvm.AtomicCmpXchg:
		return shapes.Of(instruction.Operand(0)).Varying
	case llvm.Store:
		return shapes.Of(instruction.Operand(1)).Varying
	default:
		return false
	}
}
