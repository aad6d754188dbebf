package shape

import "brood/internal/compiler/flow"

// edge identifies the way by which some lanes left the others.
type edge struct{ from, to *flow.Node }

// parting follows the lanes that a divergent branch sends different ways until they are together
// again. Each node on the frontier is labelled with the last edge that all lanes there have in common.
type parting struct {
	*Analysis
	origin   *flow.Node
	frontier flow.Set
	labels   map[*flow.Node]edge
}

func (a *Analysis) part(origin *flow.Node) {
	if a.parted[origin] {
		return
	}
	a.parted[origin] = true
	p := parting{Analysis: a, origin: origin, labels: map[*flow.Node]edge{}}
	for _, next := range origin.Successors {
		p.follow(origin, next, edge{origin, next})
	}
	for len(p.frontier) > 1 {
		node := p.frontier[0]
		p.frontier = p.frontier[1:]
		a.partial[node] = true
		for _, next := range node.Successors {
			p.follow(node, next, p.labels[node])
		}
	}
}

func (p *parting) follow(from, to *flow.Node, label edge) {
	if to.Index <= from.Index {
		// Lanes that go round a loop that they parted in do so without those that left it.
		if to.Loop.Contains(p.origin) {
			p.diverge(to.Loop)
		}
		return
	}
	old, reached := p.labels[to]
	if reached && old != label {
		p.meet(to)
		return
	}
	p.labels[to] = label
	p.frontier = p.frontier.With(to)
}

func (p *parting) diverge(loop *flow.Loop) {
	p.divergentLoops[loop] = true
	for _, node := range loop.Nodes {
		p.partial[node] = true
	}
	for _, exit := range loop.Exits {
		p.meet(exit)
	}
}

func (p *parting) meet(node *flow.Node) {
	p.labels[node] = edge{to: node}
	p.frontier = p.frontier.With(node)
	if p.joins[node] {
		return
	}
	p.joins[node] = true
	for _, phi := range node.Block.Phis() {
		if _, seen := p.shapes[phi]; seen {
			p.pending = append(p.pending, phi)
		}
	}
}
