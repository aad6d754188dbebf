package simd

import (
	"slices"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// linearizer lays out the control flow of a gang, by Moll and Hack's partial linearization. Where
// lanes part, it goes to the earliest node that any of them may want and defers the others. Uniform
// branches remain. Masks and phis pass through variables, which LLVM promotes afterwards.
type linearizer struct {
	*widener
	graph  *flow.Graph
	places map[*flow.Node]*place
	// resets are the blocks that start each iteration of a loop, and the function.
	resets map[*flow.Loop]llvm.Block
	phis   map[llvm.Value]wide
}

// place is what is known of a node in the new function.
type place struct {
	entry llvm.Block
	// deferred are the nodes that other lanes may be waiting at on arrival here.
	deferred flow.Set
	// mayBeEmpty is set when the node can be reached with no lane for it.
	mayBeEmpty bool
	// sameLanes is an ancestor that is run by exactly the same lanes, or nil. Without one, the
	// lanes that take an edge to the node are added to the variable arrived.
	sameLanes *flow.Node
	arrived   llvm.Value
	mask      llvm.Value
}

// lanes is a mask, and what is known of it.
type lanes struct {
	mask       llvm.Value
	mayBeEmpty bool
	// provided is nil, or a uniform condition without which there are no lanes, whatever the mask holds.
	provided llvm.Value
}

func linearize(w *widener) {
	l := &linearizer{
		widener: w,
		graph:   w.Shapes.Graph,
		places:  map[*flow.Node]*place{},
		resets:  map[*flow.Loop]llvm.Block{nil: w.Block()},
		phis:    map[llvm.Value]wide{},
	}
	for _, node := range l.graph.Nodes {
		l.places[node] = &place{entry: w.AddBlock(node.Block.Name()), sameLanes: l.findSameLanes(node)}
	}
	w.Jump(l.places[l.graph.Nodes[0]].entry)
	for _, node := range l.graph.Nodes {
		l.node(node)
	}
}

func (l *linearizer) findSameLanes(node *flow.Node) *flow.Node {
	if node.IsHeader() {
		if l.Shapes.IsDivergent(node.Loop) {
			return nil
		}
		return node.Parent
	}
	ancestor := node.Parent
	for ancestor != nil && ancestor.Loop != node.Loop {
		ancestor = ancestor.Parent
	}
	if ancestor != nil && l.graph.AlwaysFollows(node, ancestor) {
		return ancestor
	}
	return nil
}

func (l *linearizer) node(node *flow.Node) {
	here := l.places[node]
	l.AtEnd(here.entry)
	if node.IsHeader() {
		l.resets[node.Loop] = here.entry
		l.continueIn("iteration")
		if l.Shapes.IsDivergent(node.Loop) {
			here.deferred = here.deferred.With(node.Loop.Exits...)
		}
	}
	switch {
	case here.sameLanes != nil:
		ancestor := l.places[here.sameLanes]
		l.mask, here.mayBeEmpty = ancestor.mask, here.mayBeEmpty && ancestor.mayBeEmpty
	case node.Index > 0:
		l.mask = l.Get(l.arrived(node))
	}
	here.mask = l.mask
	here.mayBeEmpty = here.mayBeEmpty && len(here.deferred) > 0
	if here.mayBeEmpty && l.deservesSkip(node) {
		body := l.AddBlock(node.Block.Name() + ".active")
		isWanted := l.any(l.mask)
		if node.IsRare() { // so that its registers are not taken from the code around it
			isWanted = rewrite.Unlikely(l.Builder, isWanted)
		}
		l.Branch(isWanted, body, l.toEarliest(here.deferred))
		l.AtEnd(body)
		here.mayBeEmpty = false
	}
	for _, phi := range node.Block.Phis() {
		l.values[phi] = l.readPhi(phi, node)
	}
	l.body(node)
	l.leave(node)
}

func (l *linearizer) continueIn(name string) {
	next := l.AddBlock(name)
	l.Jump(next)
	l.AtEnd(next)
}

// deservesSkip reports whether a node and its descendants should be skipped when no lane wants
// them. It must be if the node has an effect, or makes a uniform choice.
func (l *linearizer) deservesSkip(node *flow.Node) bool {
	if condition := node.Block.Terminator().Condition(); !condition.IsNil() && l.Shapes.Of(condition) == shape.Uniform {
		return true
	}
	if slices.ContainsFunc(node.Successors, func(next *flow.Node) bool { return next.IsHeader() && next.Index > node.Index }) {
		return true
	}
	for instruction := range node.Block.Instructions() {
		if !l.isHarmless(instruction) {
			return true
		}
	}
	return l.IsWorthSkipping(l.graph.Nodes[node.Index:node.End])
}

// isHarmless reports whether an instruction may run with no lane active.
func (l *linearizer) isHarmless(instruction llvm.Value) bool {
	switch opcode := instruction.Opcode(); opcode {
	case llvm.Phi, llvm.Br, llvm.ICmp, llvm.FCmp, llvm.Select, llvm.FNeg, llvm.Freeze:
		return true
	case llvm.Store:
		return l.IsFreeUnderMask(instruction)
	case llvm.GetElementPtr, llvm.BitCast:
		return instruction.Type().Len() == 0 && instruction.Operand(0).Type().Len() == 0
	case llvm.Call:
		_, pure := model.VectorForms[instruction.IntrinsicName()]
		return pure && !l.Shapes.AllUniform(instruction.Operands()) // a scalar call may promise noundef
	default:
		return opcode.IsCast() || opcode.IsBinary() && !opcode.IsIntegerDivision() && opcode != llvm.FRem
	}
}

// leave translates a node's terminator.
func (l *linearizer) leave(node *flow.Node) {
	here, condition := l.places[node], node.Block.Terminator().Condition()
	all := lanes{mask: l.mask, mayBeEmpty: here.mayBeEmpty}
	switch {
	case len(node.Successors) == 0:
		l.leaveFunction(here.deferred)
	case condition.IsNil():
		l.follow(node, node.Successors, []lanes{all})
	case l.Shapes.Of(condition) == shape.Uniform:
		sides := []llvm.Block{l.AddBlock("yes"), l.AddBlock("no")}
		l.Branch(l.scalar(condition), sides[0], sides[1])
		l.Block().Terminator().CopyWeights(node.Block.Terminator())
		for i, side := range sides {
			l.AtEnd(side)
			l.follow(node, node.Successors[i:i+1], []lanes{all})
		}
	default:
		l.follow(node, node.Successors, []lanes{l.taking(node, condition, true), l.taking(node, condition, false)})
	}
}

// taking returns the lanes for which a node's condition has some result. On a back edge, a uniform
// term such as a limit on the iterations stays out of the mask.
func (l *linearizer) taking(node *flow.Node, condition llvm.Value, result bool) lanes {
	target, agree := node.Successors[0], func(value llvm.Value) llvm.Value { return value }
	if !result {
		target, agree = node.Successors[1], l.Not
	}
	terms := flow.TermsOf(condition, result)
	for i, term := range terms {
		if target.Index <= node.Index && l.Shapes.Of(term) == shape.Uniform {
			return lanes{l.where(agree(l.vector(terms[1-i]))), true, agree(l.Freeze(l.scalar(term)))}
		}
	}
	return lanes{mask: l.where(agree(l.vector(condition))), mayBeEmpty: true}
}

// leaveFunction may find lanes still deferred, on their way to a loop that never ends.
func (l *linearizer) leaveFunction(deferred flow.Set) {
	if len(deferred) > 0 {
		l.Jump(l.toEarliest(deferred))
	} else {
		l.ReturnVoid()
	}
}

// follow sends lanes along edges, and ends the block with a jump to where the gang goes next.
func (l *linearizer) follow(from *flow.Node, targets []*flow.Node, taking []lanes) {
	wanted := l.places[from].deferred
	var again *flow.Node
	var returning lanes
	for i, target := range targets {
		l.arrive(from, target, taking[i])
		if target.Index <= from.Index {
			again, returning = target, taking[i]
		} else {
			wanted = wanted.With(target)
		}
	}
	switch {
	case again == nil && wanted[0] == targets[0] && !taking[0].mayBeEmpty:
		l.Jump(l.deferRest(wanted))
	case again == nil:
		l.Jump(l.toEarliest(wanted))
	case !returning.mayBeEmpty || len(wanted) == 0:
		l.Jump(l.places[again].entry)
	default:
		goesRound := l.any(returning.mask)
		if !returning.provided.IsNil() {
			goesRound = l.Select(returning.provided, goesRound, goesRound.Type().Zero())
		}
		l.Branch(goesRound, l.places[again].entry, l.toEarliest(wanted))
	}
}

// toEarliest goes to the first of some nodes, without knowing whether any lane wants it.
func (l *linearizer) toEarliest(wanted flow.Set) llvm.Block {
	l.places[wanted[0]].mayBeEmpty = true
	return l.deferRest(wanted)
}

func (l *linearizer) deferRest(wanted flow.Set) llvm.Block {
	next := l.places[wanted[0]]
	next.deferred = next.deferred.With(wanted[1:]...)
	return next.entry
}
