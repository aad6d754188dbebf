package plan

import (
	"cmp"
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// A profile is a function in the terms of the estimate. It is read from the IR once, and then priced for each layout.
type profile struct {
	*access.Gang
	root *body
	// instructions counts those of one item, and scalars what they become if vectors are taken apart.
	instructions, scalars int
	privateBytes          int64
	hasLongVectors        bool
	scatters              bool
	// hasGuards is set when the ids decide a branch outside loops, as at the edges of the data.
	hasGuards bool
	// vectorStores counts those to buffers outside loops.
	vectorStores float64

	bodies map[*flow.Loop]*body
	bodyOf map[llvm.Value]*body
	merged map[llvm.Value]access.Access
	// fromData has the values that data decides lane by lane, so that neighbours need not be alike.
	fromData map[llvm.Value]bool
}

// A body is one iteration of a loop, or the whole function, without the loops inside.
type body struct {
	loop *flow.Loop
	// share is the part of the items that enter it, from the body around it.
	share      float64
	operations []operation
	loops      []*body
	// diverges is set when data decides how long each lane stays.
	diverges bool
	// needsGang is set when the lanes must run it together, and hasBarrier when other gangs run in between.
	needsGang, hasBarrier bool
	// isElementwise is set when LLVM can vectorize it along its own iterations.
	// It cannot within a gang if it uses private arrays, which are interleaved there.
	isElementwise, usesPrivate bool
	// walkSteps is how many steps along a row will be merged.
	walkSteps int
	// waits has the longest chains in one lane, and in a gang.
	waits [2]chains
}

type operation struct {
	instruction llvm.Value
	operands    []llvm.Value
	// share is the part of the items that run it, of those that run the body.
	share float64
	price
	// liveBytes is what a lane keeps in registers at that point.
	liveBytes int64
}

func newProfile(gang *access.Gang) *profile {
	p := &profile{Gang: gang, root: &body{}, merged: gang.ClassifyMerged(), fromData: map[llvm.Value]bool{}}
	p.bodies, p.bodyOf = map[*flow.Loop]*body{nil: p.root}, map[llvm.Value]*body{}
	graph := gang.Shapes.Graph
	for _, instruction := range flow.InstructionsIn(graph.Nodes) {
		p.fromData[instruction] = p.bringsData(instruction)
		p.instructions, p.scalars = p.instructions+1, p.scalars+max(instruction.Type().Len(), 1)
		if instruction.Opcode() == llvm.Alloca {
			p.privateBytes += p.Layout.Size(instruction.AllocatedType())
		}
		p.hasLongVectors = p.hasLongVectors || access.IsLongVector(instruction.Type())
	}
	shares := map[*flow.Node]float64{}
	for _, node := range graph.Nodes {
		shares[node] = p.shareOf(node, shares)
		if node.IsHeader() {
			p.addLoop(node.Loop, shares[node])
		}
		if node.Loop == nil {
			p.addNode(node, shares[node])
		} else {
			p.addNode(node, shares[node]/cmp.Or(shares[node.Loop.Header], 1))
		}
	}
	for _, b := range p.bodies {
		p.measure(b)
	}
	return p
}

func (p *profile) bringsData(instruction llvm.Value) bool {
	if !p.Shapes.Of(instruction).Varying {
		return false
	}
	if node := p.Shapes.Graph.Node(instruction.Block()); instruction.Opcode() == llvm.Phi && node.IsHeader() && !p.Shapes.Graph.IsCounter(node.Loop, instruction) {
		return true
	}
	return access.TouchesMemory(instruction) || slices.ContainsFunc(instruction.Operands(), func(operand llvm.Value) bool { return p.fromData[operand] })
}

// shareOf lets half of the items through each condition that data decides, and none into code that is said to be rare.
// Other conditions are mostly tests of bounds, which all pass.
func (p *profile) shareOf(node *flow.Node, shares map[*flow.Node]float64) float64 {
	if node.Parent == nil {
		return 1
	}
	share, branch := shares[node.Parent], node.Parent.Block.Terminator()
	switch {
	case node.IsHeader() || len(node.Predecessors) == 1 && node.Predecessors[0].Loop != node.Loop:
		return share
	case !slices.ContainsFunc(node.Predecessors, func(from *flow.Node) bool { return shares[from] > 0 && !from.RarelyGoesTo(node) }):
		return 0
	case len(node.Predecessors) > 1:
		return share
	case p.fromData[branch.Condition()] && (node.Loop == nil || !node.Dominates(node.Loop.Latch())):
		return share / 2
	default:
		return share
	}
}

func (p *profile) addLoop(loop *flow.Loop, share float64) {
	b, outer := &body{loop: loop, isElementwise: len(loop.Nodes) == 1}, p.bodies[loop.Parent]
	for _, node := range loop.Nodes {
		leaves := slices.ContainsFunc(node.Successors, func(next *flow.Node) bool { return !loop.Contains(next) })
		b.diverges = b.diverges || leaves && p.Shapes.IsDivergent(loop) && (p.fromData[node.Block.Terminator().Condition()] || !node.Dominates(loop.Latch()))
	}
	b.needsGang, b.walkSteps = len(loop.Exits) == 0, p.WalkSteps(loop)
	if b.walkSteps > 0 && (b.diverges || !p.CanMergeSteps(loop)) {
		b.walkSteps = 0
	}
	p.bodies[loop] = b
	if b.share = share; share > 0 {
		for around := outer; around.loop != nil; around = p.bodies[around.loop.Parent] {
			b.share /= around.share
		}
		outer.loops = append(outer.loops, b)
	}
}

func (p *profile) addNode(node *flow.Node, share float64) {
	b := p.bodies[node.Loop]
	for instruction := range node.Block.Instructions() {
		if share > 0 {
			b.operations = append(b.operations, operation{instruction, instruction.Operands(), share, p.priceOf(instruction, b, share), 0})
			p.bodyOf[instruction] = b
		}
		name := instruction.CalleeName()
		isBarrier := name == BarrierCall
		needsGang := isBarrier || name == shape.GangRank || name == shape.GangSize || shape.IsGangOnce(instruction) || instruction.Opcode() == llvm.Fence
		for loop := node.Loop; loop != nil && needsGang; loop = loop.Parent {
			p.bodies[loop].needsGang, p.bodies[loop].hasBarrier = true, p.bodies[loop].hasBarrier || isBarrier
		}
	}
}
