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
	// chainCost is the least for an iteration that needs a result of the one before.
	chainCost = 16
)

// OutlineSerialLoop turns a loop that is quicker one lane after another into a call, which Widen then
// runs so. Such a loop is mostly gathers, and if it diverges would idle about half of its lanes. It
// returns the helper for one loop, or null if there is none. The function must then be analysed again.
func OutlineSerialLoop(shapes *shape.Analysis, lanes int) llvm.Value {
	index := slices.IndexFunc(shapes.Graph.Loops, func(loop *flow.Loop) bool {
		return len(loop.Exits) == 1 && isQuickerSerially(shapes, loop, lanes)
	})
	if index < 0 {
		return llvm.Value{}
	}
	loop := shapes.Graph.Loops[index]
	b := loop.Header.Block.Value().Type().Context().NewBuilder()
	defer b.Dispose()
	shortenSums(b, loop)
	return rewrite.Outline(b, shapes.Graph, loop)
}

func isSerialLoop(instruction llvm.Value) bool {
	return instruction.Opcode() == llvm.Call && !instruction.Callee().IsDeclaration() && !shape.IsGangOnce(instruction)
}

// shortenSums keeps the multiplication of sum += x * y out of the chain from one iteration to the next,
// where fusing it is optional. An addition takes as little as half the time of a fused one.
func shortenSums(b llvm.Builder, loop *flow.Loop) {
	for _, sum := range loop.Header.Block.Phis() {
		next := sum.Incoming(loop.Latch().Block)
		if next.IntrinsicName() == "llvm.fmuladd" && next.Operand(2) == sum && next.Operand(0) != sum && next.Operand(1) != sum {
			b.Before(next)
			b.Locate(next)
			next.Replace(b.Binary(llvm.FAdd, sum, b.Binary(llvm.FMul, next.Operand(0), next.Operand(1))))
		}
	}
}

func isQuickerSerially(shapes *shape.Analysis, loop *flow.Loop, lanes int) bool {
	scalar, vector := 0, 0
	for _, node := range loop.Nodes {
		if node.IsHeader() && node.Loop != loop && !isQuickerSerially(shapes, node.Loop, lanes) {
			return false
		}
		for instruction := range node.Block.Instructions() {
			switch opcode := instruction.Opcode(); {
			case needsGang(instruction):
				return false
			case opcode == llvm.Br && node != loop.Latch() && shapes.Of(instruction.Condition()) != shape.Uniform:
				scalar += guessCost
			case IsScattered(shapes, instruction):
				scalar, vector = scalar+2*scalarCost, vector+gatherCostByLane*lanes
			case opcode != llvm.Phi && opcode != llvm.GetElementPtr:
				scalar, vector = scalar+scalarCost, vector+vectorCost
			}
		}
	}
	if !onlyCounts(shapes.Graph, loop) {
		scalar = max(scalar, chainCost)
	}
	if shapes.IsDivergent(loop) {
		vector *= 2
	}
	return scalar*lanes < vector
}

// onlyCounts reports whether all that a loop carries round are counters.
func onlyCounts(graph *flow.Graph, loop *flow.Loop) bool {
	for _, phi := range loop.Header.Block.Phis() {
		next := phi.Incoming(loop.Latch().Block)
		if opcode := next.Opcode(); opcode != llvm.Add && opcode != llvm.GetElementPtr {
			return false
		}
		for _, operand := range next.Operands() {
			if operand != phi && operand.IsInstruction() && loop.Contains(graph.Node(operand.Block())) {
				return false
			}
		}
	}
	return true
}

// needsGang reports whether an instruction rests on the lanes running together.
func needsGang(instruction llvm.Value) bool {
	name := instruction.CalleeName()
	return name == shape.GangRank || name == shape.GangSize || shape.IsGangOnce(instruction) || instruction.Opcode() == llvm.Fence
}

// IsScattered reports whether an instruction has to access memory for each lane apart.
func IsScattered(shapes *shape.Analysis, instruction llvm.Value) bool {
	access, ok := rewrite.AccessOf(instruction)
	if !ok {
		return false
	}
	form := shapes.Of(access.Address)
	if rewrite.IsUpdate(instruction) {
		return form != shape.Uniform
	}
	size := instruction.Block().Function().Module().Layout().Size(access.Value.Type())
	return form.Varying || max(form.Stride, -form.Stride) > max(size, widestStride)
}
