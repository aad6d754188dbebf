package simd

import (
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// arrive records that some lanes take an edge, and what they bring to its phis.
func (l *linearizer) arrive(from, to *flow.Node, taking lanes) {
	if l.places[to].sameLanes == nil {
		mask, variable := taking.mask, l.arrived(to)
		if !to.IsHeader() {
			mask = l.Or(l.Get(variable), mask)
		}
		l.Store(mask, variable)
	}
	// Unless the node is a join, all its lanes come by one edge, so theirs is the value.
	var chosen llvm.Value
	switch {
	case to.IsHeader():
	case l.Shapes.IsJoin(to) && len(to.Predecessors) == 1: // a lane that stays in the loop will store again before it leaves here
		chosen = l.mask
	case l.Shapes.IsJoin(to):
		chosen = taking.mask
	case taking.mayBeEmpty && len(to.Predecessors) > 1:
		chosen = l.any(taking.mask)
	}
	for _, phi := range to.Block.Phis() {
		value := phi.Incoming(from.Block)
		if value.IsUndefined() {
			continue
		}
		variables := l.phiVariables(phi, to)
		store := func(variable, next, chosen llvm.Value) {
			if !chosen.IsNil() {
				next = l.Select(chosen, next, l.Get(variable))
			}
			l.Store(next, variable)
		}
		set := func(variable llvm.Value, field func(llvm.Value) llvm.Value) {
			if !variable.IsNil() {
				store(variable, field(value), chosen)
			}
		}
		set(variables.scalar, l.scalar)
		set(variables.first, l.first)
		set(variables.holds, l.holds)
		if variables.parts == nil {
			continue
		}
		for i, part := range l.parts(value) {
			if l.StaysInOnePiece(phi) && !chosen.IsNil() && chosen.Type() == l.maskType() {
				store(variables.parts[i], part, l.Extract(chosen, i))
			} else {
				store(variables.parts[i], part, chosen)
			}
		}
	}
}

func (l *linearizer) arrived(node *flow.Node) llvm.Value {
	here := l.places[node]
	if here.arrived.IsNil() {
		here.arrived = l.variable(node, l.maskType().Zero())
	}
	return here.arrived
}

// phiVariables returns a variable in each field that the phi's shape calls for.
func (l *linearizer) phiVariables(phi llvm.Value, node *flow.Node) wide {
	variables, made := l.phis[phi]
	if made {
		return variables
	}
	// A phi that may take undef must not turn it into poison, which spreads further.
	fresh := llvm.Type.Poison
	for _, operand := range phi.Operands() {
		if operand.IsUndefined() {
			fresh = llvm.Type.Undefined
		}
	}
	form := l.Shapes.Of(phi)
	if form == shape.Uniform {
		variables.scalar = l.variable(node, fresh(phi.Type()))
	} else if !form.Varying {
		variables.first = l.variable(node, fresh(l.firstType(phi.Type())))
	}
	if form.Speculated {
		variables.holds = l.variable(node, l.Context.Int(1).Zero())
	}
	if !form.IsStrided() {
		for _, t := range l.partTypes(phi) {
			variables.parts = append(variables.parts, l.variable(node, fresh(t)))
		}
	}
	l.phis[phi] = variables
	return variables
}

func (l *linearizer) readPhi(phi llvm.Value, node *flow.Node) wide {
	read := func(variable llvm.Value) llvm.Value {
		if variable.IsNil() {
			return variable
		}
		return l.Get(variable)
	}
	variables := l.phiVariables(phi, node)
	value := wide{scalar: read(variables.scalar), first: read(variables.first), holds: read(variables.holds)}
	for _, part := range variables.parts {
		value.parts = append(value.parts, read(part))
	}
	return value
}

// variable makes a variable for a node that starts afresh in each iteration of the loop around it,
// so that no old value is kept alive round the loop.
func (l *linearizer) variable(node *flow.Node, fresh llvm.Value) llvm.Value {
	variable, current := l.Variable(fresh.Type()), l.Block()
	around := node.Loop
	if node.IsHeader() {
		around = around.Parent
	}
	l.Before(l.resets[around].Terminator())
	l.Store(fresh, variable)
	l.AtEnd(current)
	return variable
}
