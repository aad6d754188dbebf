package flow

import "brood/internal/compiler/llvm"

// LiveInto returns, for each of some blocks without phis, the instructions whose results are
// needed in or after it but made before it, in the graph's order.
func (g *Graph) LiveInto(blocks []llvm.Block) map[llvm.Block][]llvm.Value {
	live := map[llvm.Block][]llvm.Value{}
	for _, block := range blocks {
		live[block] = nil
	}
	reachedBy := make([]llvm.Value, len(g.Nodes))
	for _, home := range g.Nodes {
		for value := range home.Block.Instructions() {
			for pending := g.usingNodes(value); len(pending) > 0; {
				node := pending[len(pending)-1]
				pending = pending[:len(pending)-1]
				if node == nil || node == home || reachedBy[node.Index] == value {
					continue
				}
				reachedBy[node.Index] = value
				if values, asked := live[node.Block]; asked {
					live[node.Block] = append(values, value)
				}
				pending = append(pending, node.Predecessors...)
			}
		}
	}
	return live
}

// usingNodes returns where a value is used. A phi uses it at the end of a predecessor.
func (g *Graph) usingNodes(value llvm.Value) []*Node {
	var nodes []*Node
	for _, user := range value.Users() {
		if user.Opcode() != llvm.Phi {
			nodes = append(nodes, g.Node(user.Block()))
			continue
		}
		for i, operand := range user.Operands() {
			if operand == value {
				nodes = append(nodes, g.Node(user.IncomingBlock(i)))
			}
		}
	}
	return nodes
}
