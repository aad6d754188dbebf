package flow

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// Loop is a natural loop. The nil loop stands for the whole function.
type Loop struct {
	Header *Node
	Parent *Loop
	// Nodes includes those of inner loops. The last is a latch.
	Nodes []*Node
	// Exits are the nodes outside the loop that it branches to.
	Exits []*Node
}

// Contains reports whether a node is in the loop, or in a loop inside it.
func (l *Loop) Contains(node *Node) bool {
	around := node.Loop
	for around != nil && around != l {
		around = around.Parent
	}
	return around == l
}

// Latch returns the last node that branches back to the header.
func (l *Loop) Latch() *Node { return l.Nodes[len(l.Nodes)-1] }

// InstructionsIn lists the instructions of some nodes, in their order.
func InstructionsIn(nodes []*Node) (instructions []llvm.Value) {
	for _, node := range nodes {
		instructions = slices.AppendSeq(instructions, node.Block.Instructions())
	}
	return instructions
}

// RarelyGoesTo reports whether a node's branch says so of a successor. It is false for the exit of a loop, which is taken in the end.
func (n *Node) RarelyGoesTo(next *Node) bool {
	return n.Loop == next.Loop && n.Block.Terminator().IsUnlikelyToTake(next.Block)
}

// IsRare reports whether there are branches to a node, and each says that it is unlikely.
func (n *Node) IsRare() bool {
	return len(n.Predecessors) > 0 && !slices.ContainsFunc(n.Predecessors, func(from *Node) bool { return !from.RarelyGoesTo(n) })
}

// IsHeader reports whether the node begins a loop.
func (n *Node) IsHeader() bool { return n.Loop != nil && n.Loop.Header == n }

// IsCounter reports whether a phi of a loop's header moves by a step that is fixed outside the loop.
func (g *Graph) IsCounter(loop *Loop, phi llvm.Value) bool {
	next := phi.Incoming(loop.Latch().Block)
	if opcode := next.Opcode(); opcode != llvm.Add && opcode != llvm.GetElementPtr {
		return false
	}
	return !slices.ContainsFunc(next.Operands(), func(operand llvm.Value) bool {
		return operand != phi && operand.IsInstruction() && loop.Contains(g.Node(operand.Block()))
	})
}

// Count is that of a loop which goes on while a counter, which grows by one, is short of a bound.
type Count struct {
	Start, Bound llvm.Value
	// GoesOn holds between the next value of the counter and the bound: SLT, ULT or NE.
	GoesOn llvm.Predicate
}

// Count fails unless the loop is one block, and has a preheader.
func (l *Loop) Count() (Count, bool) {
	body := l.Header.Block
	test := body.Terminator().Condition()
	if len(l.Nodes) > 1 || test.IsNil() || test.Opcode() != llvm.ICmp {
		return Count{}, false
	}
	next, bound, goesOn := test.Operand(0), test.Operand(1), test.Predicate()
	if body.Successors()[0] != body {
		if goesOn != llvm.EQ {
			return Count{}, false
		}
		goesOn = llvm.NE
	}
	if next.Opcode() != llvm.Add || bound.IsInstruction() && bound.Block() == body || goesOn != llvm.SLT && goesOn != llvm.ULT && goesOn != llvm.NE {
		return Count{}, false
	}
	counter := next.Operand(0)
	if step, _ := next.Operand(1).Int(); step != 1 || counter.Opcode() != llvm.Phi || counter.Block() != body || counter.Incoming(body) != next {
		return Count{}, false
	}
	return Count{counter.Incoming(l.Header.Parent.Block), bound, goesOn}, true
}

// findLoops goes through the headers in reverse postorder, so an inner loop claims its nodes last.
func (g *Graph) findLoops() error {
	for _, header := range g.Nodes {
		var latches []*Node
		for _, predecessor := range header.Predecessors {
			if predecessor.Index < header.Index {
				continue
			}
			if !header.Dominates(predecessor) {
				return ErrIrreducible
			}
			latches = append(latches, predecessor)
		}
		if len(latches) > 0 {
			g.Loops = append(g.Loops, newLoop(header, latches))
		}
	}
	return nil
}

func newLoop(header *Node, pending []*Node) *Loop {
	loop := &Loop{Header: header, Parent: header.Loop, Nodes: []*Node{header}}
	header.Loop = loop
	for len(pending) > 0 {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if node.Loop != loop {
			node.Loop = loop
			loop.Nodes = append(loop.Nodes, node)
			pending = append(pending, node.Predecessors...)
		}
	}
	for _, node := range loop.Nodes {
		for _, next := range node.Successors {
			if next.Loop != loop && !slices.Contains(loop.Exits, next) {
				loop.Exits = append(loop.Exits, next)
			}
		}
	}
	return loop
}
