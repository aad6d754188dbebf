// Package flow analyses the control flow of a function: order, dominators, loops and liveness.
package flow

import (
	"errors"
	"slices"

	"brood/internal/compiler/llvm"
)

// Node is a reachable block.
type Node struct {
	Block                    llvm.Block
	Predecessors, Successors []*Node
	// Index is the node's place in Graph.Nodes.
	Index int
	// Loop is the innermost loop around the node, or nil.
	Loop *Loop
	// Parent is the nearest dominator that is not inside a loop which the node lies outside of.
	// Such a loop is stood for by its header.
	Parent *Node
	// End is the index after the last of the node's descendants by Parent.
	End int

	dominator *Node
}

// Graph is the control flow of a reducible function.
type Graph struct {
	// Nodes are in an order in which only back edges lead backwards, and in which the nodes of a
	// loop, and the descendants of a node, stand together.
	Nodes []*Node
	// Loops has outer loops before the loops inside them.
	Loops []*Loop

	nodes map[llvm.Block]*Node
}

// ErrIrreducible reports a cycle that can be entered at two places.
var ErrIrreducible = errors.New("a loop has more than one entry")

// New analyses a function.
func New(function llvm.Value) (*Graph, error) {
	g := &Graph{nodes: map[llvm.Block]*Node{}}
	g.visit(function.Entry())
	slices.Reverse(g.Nodes)
	g.number()
	g.findDominators()
	if err := g.findLoops(); err != nil {
		return nil, err
	}
	g.compact()
	return g, nil
}

// Node returns the node of a block, or nil if the block is unreachable.
func (g *Graph) Node(block llvm.Block) *Node { return g.nodes[block] }

// visit appends the nodes that a block reaches in postorder.
func (g *Graph) visit(block llvm.Block) *Node {
	if node := g.nodes[block]; node != nil {
		return node
	}
	node := &Node{Block: block}
	g.nodes[block] = node
	successors := block.Successors()
	node.Successors = make([]*Node, len(successors))
	for i, successor := range slices.Backward(successors) {
		next := g.visit(successor)
		node.Successors[i] = next
		next.Predecessors = append(next.Predecessors, node)
	}
	g.Nodes = append(g.Nodes, node)
	return node
}

func (g *Graph) number() {
	for i, node := range g.Nodes {
		node.Index = i
	}
}

// findDominators needs one pass in reverse postorder, as back edges of a reducible graph change
// no dominator.
func (g *Graph) findDominators() {
	for _, node := range g.Nodes[1:] {
		for _, predecessor := range node.Predecessors {
			switch {
			case predecessor.Index >= node.Index:
			case node.dominator == nil:
				node.dominator = predecessor
			default:
				node.dominator = commonDominator(node.dominator, predecessor)
			}
		}
	}
}

func commonDominator(a, b *Node) *Node {
	for a != b {
		if a.Index > b.Index {
			a = a.dominator
		} else {
			b = b.dominator
		}
	}
	return a
}

// Dominates reports whether every path to other passes n.
func (n *Node) Dominates(other *Node) bool { return commonDominator(n, other) == n }

// compact reorders the nodes from reverse postorder to a walk of the tree of parents.
func (g *Graph) compact() {
	inside, after := map[*Node][]*Node{}, map[*Node][]*Node{}
	for _, node := range g.Nodes[1:] {
		node.Parent = node.dominator
		children := inside
		for loop := node.Parent.Loop; !loop.Contains(node); loop = loop.Parent {
			node.Parent, children = loop.Header, after
		}
		children[node.Parent] = append(children[node.Parent], node)
	}
	var order []*Node
	var place func(*Node)
	place = func(node *Node) {
		order = append(order, node)
		for _, child := range slices.Concat(inside[node], after[node]) {
			place(child)
		}
		node.End = len(order)
	}
	place(g.Nodes[0])
	g.Nodes = order
	g.number()
	for _, loop := range g.Loops {
		slices.SortFunc(loop.Nodes, byIndex)
		slices.SortFunc(loop.Exits, byIndex)
	}
}

func byIndex(a, b *Node) int { return a.Index - b.Index }

// AlwaysFollows reports whether all that enters an ancestor of the node goes on to the node, in the
// same iteration of the loops around it.
func (g *Graph) AlwaysFollows(node, ancestor *Node) bool {
	for _, between := range g.Nodes[ancestor.Index:node.Index] {
		if len(between.Successors) == 0 {
			return false
		}
		for _, next := range between.Successors {
			if next.Index > node.Index {
				return false
			}
		}
	}
	return true
}

// Set is a set of nodes in the graph's order. Its methods leave it unchanged.
type Set []*Node

// With returns the union of the set and some nodes.
func (s Set) With(nodes ...*Node) Set {
	union := slices.Concat(s, nodes)
	slices.SortFunc(union, byIndex)
	return slices.Compact(union)
}
