package simd

import (
	"math"
	"slices"

	"brood/internal/compiler/cpu/access"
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
	// transposeCost is for one more scalar in each lane's row.
	transposeCost = 8
	// guessCost is for a branch that differs by item, and so is often predicted wrongly.
	guessCost = 8
	// turnCost is for handing a lane's values to a serial loop, and taking them back.
	turnCost = 24
	// lineCost is for an access whose cache line the lanes share, and which each would fetch for itself.
	lineCost = 16
	// A result that the next iteration needs takes one of these for each step on the way.
	shortDelay, longDelay = 4, 16
)

// OutlineSerialLoop turns a loop that is quicker one lane after another into a call, which Widen then
// runs so. Such a loop is mostly gathers, and if it diverges would idle about half of its lanes. It
// returns the helper for one loop, or null if there is none. The function must then be analysed again.
func OutlineSerialLoop(shapes *shape.Analysis, options Options) llvm.Value {
	if options.Unscalarised { // whose lanes are there to overlap each other
		return llvm.Value{}
	}
	index := slices.IndexFunc(shapes.Graph.Loops, func(loop *flow.Loop) bool {
		return len(loop.Exits) > 0 && isQuickerSerially(shapes, loop, options)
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

func isQuickerSerially(shapes *shape.Analysis, loop *flow.Loop, options Options) bool {
	return lossInLanes(shapes, loop, options) > 0
}

// lossInLanes is how much longer a gang's iteration takes than those of its lanes one after another.
func lossInLanes(shapes *shape.Analysis, loop *flow.Loop, options Options) int {
	const never = math.MinInt32
	scalar, vector, forgone := 0, 0, 0
	conditions := map[*flow.Node]int{}
	for _, node := range loop.Nodes {
		if slices.ContainsFunc(slices.Collect(node.Block.Instructions()), needsGang) {
			return never
		}
		conditions[node] = conditions[node.Parent]
		if len(node.Predecessors) == 1 && len(node.Parent.Successors) > 1 && !node.Dominates(loop.Latch()) {
			conditions[node]++
		}
		switch {
		case node.Loop == loop:
			// Each condition on the way lets about half of the items through, and more of the gangs.
			ofItem, ofGang := costsOf(shapes, loop, node, options)
			scalar, vector = scalar+ofItem>>conditions[node], vector+ofGang>>max(conditions[node]-1, 0)
		case node.IsHeader() && node.Loop.Parent == loop:
			loss := lossInLanes(shapes, node.Loop, options)
			switch {
			case loss > 0: // it runs serially either way, and the gang must take turns at it
				vector += turnCost * options.Lanes
			case shapes.IsDivergent(node.Loop): // as a continue makes of part of a loop
				forgone -= loss
			default:
				return never
			}
		}
	}
	if shapes.IsDivergent(loop) {
		vector *= 2
	}
	return vector - max(scalar, waitCost(shapes.Graph, loop))*options.Lanes - forgone
}

func costsOf(shapes *shape.Analysis, loop *flow.Loop, node *flow.Node, options Options) (scalar, vector int) {
	loaded := loadedRows{}
	for instruction := range node.Block.Instructions() {
		switch opcode := instruction.Opcode(); {
		case opcode == llvm.Br && node != loop.Latch() && shapes.Of(instruction.Condition()) != shape.Uniform:
			scalar += guessCost
		case access.IsScattered(shapes, instruction) && loaded.joins(options, instruction):
			scalar, vector = scalar+2*scalarCost, vector+transposeCost
		case access.IsScattered(shapes, instruction):
			scalar, vector = scalar+2*scalarCost, vector+gatherCostByLane*options.Lanes
		case access.FollowsLanes(shapes, instruction, options.ObjectOf):
			scalar, vector = scalar+lineCost, vector+vectorCost
		case opcode != llvm.Phi && opcode != llvm.GetElementPtr:
			scalar, vector = scalar+scalarCost, vector+vectorCost
		}
	}
	return scalar, vector
}

// loadedRows has the offset of a block's last scattered load from each origin.
type loadedRows map[access.Origin]int64

// joins notes an access, and reports whether Merge is likely to make it part of an earlier load.
func (rows loadedRows) joins(options Options, instruction llvm.Value) bool {
	f, _ := options.ViewOf(instruction)
	if !rewrite.IsPlain(instruction) || instruction.Opcode() != llvm.Load {
		return false
	}
	last, seen := rows[f.Origin]
	rows[f.Origin] = f.Offset
	return seen && f.Size <= 8 && max(f.Offset-last, last-f.Offset) <= 4*f.Size
}

// waitCost is the least for an iteration, given what it needs of the one before other than counters.
func waitCost(graph *flow.Graph, loop *flow.Loop) (cost int) {
	carried := slices.DeleteFunc(loop.Header.Block.Phis(), func(phi llvm.Value) bool { return graph.IsCounter(loop, phi) })
	ready := map[llvm.Value]int{}
	for _, phi := range carried {
		ready[phi] = 1
	}
	for _, node := range loop.Nodes {
		for instruction := range node.Block.Instructions() {
			for _, operand := range instruction.Operands() {
				ready[instruction] = max(ready[instruction], ready[operand])
			}
			if ready[instruction] > 0 && node.Loop == loop {
				ready[instruction] += delayOf(instruction)
			}
		}
	}
	for _, phi := range carried {
		cost = max(cost, ready[phi.Incoming(loop.Latch().Block)])
	}
	return cost
}

func delayOf(instruction llvm.Value) int {
	switch opcode := instruction.Opcode(); {
	case opcode == llvm.Phi, opcode == llvm.GetElementPtr, opcode == llvm.SExt, opcode == llvm.ZExt, opcode == llvm.Trunc:
		return 0
	case opcode == llvm.Load, opcode == llvm.Mul, instruction.Type().Kind() != llvm.IntegerKind:
		return longDelay
	default:
		return shortDelay
	}
}

// needsGang reports whether an instruction rests on the lanes running together.
func needsGang(instruction llvm.Value) bool {
	name := instruction.CalleeName()
	return name == shape.GangRank || name == shape.GangSize || shape.IsGangOnce(instruction) || instruction.Opcode() == llvm.Fence
}
