package shape

import (
	"fmt"
	"strings"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
)

// Analysis holds the shapes of a function in the form of flow.Normalize.
type Analysis struct {
	Graph *flow.Graph

	layout llvm.Layout
	// lanes is 0 when the work-items run one after the other.
	lanes int
	// isStable reports whether a load gives all work-items the same from the same address.
	isStable func(load llvm.Value) bool
	shapes   map[llvm.Value]Shape
	slopes   map[llvm.Value]float64
	// pending holds instructions whose operands have changed.
	pending []llvm.Value

	parted         map[*flow.Node]bool
	joins          map[*flow.Node]bool
	partial        map[*flow.Node]bool
	divergentLoops map[*flow.Loop]bool
}

// OfGang analyses a function for the lanes of a vector. Parameters not listed are uniform.
func OfGang(graph *flow.Graph, parameters map[llvm.Value]Shape, lanes int) *Analysis {
	return analyse(graph, parameters, lanes, func(llvm.Value) bool { return true })
}

func analyse(graph *flow.Graph, parameters map[llvm.Value]Shape, lanes int, isStable func(llvm.Value) bool) *Analysis {
	a := &Analysis{
		Graph:          graph,
		layout:         graph.Nodes[0].Block.Function().Module().Layout(),
		lanes:          lanes,
		isStable:       isStable,
		shapes:         map[llvm.Value]Shape{},
		slopes:         map[llvm.Value]float64{},
		parted:         map[*flow.Node]bool{},
		joins:          map[*flow.Node]bool{},
		partial:        map[*flow.Node]bool{},
		divergentLoops: map[*flow.Loop]bool{},
	}
	for parameter, shape := range parameters {
		a.shapes[parameter] = shape
	}
	for _, node := range graph.Nodes {
		for instruction := range node.Block.Instructions() {
			a.update(instruction)
		}
	}
	for len(a.pending) > 0 {
		instruction := a.pending[0]
		a.pending = a.pending[1:]
		a.update(instruction)
	}
	return a
}

// OfGroup analyses a function for work-items that run it at different times, but between the same
// barriers. Its values are uniform or varying.
func OfGroup(graph *flow.Graph, varyingParameters []llvm.Value, isStable func(load llvm.Value) bool) *Analysis {
	parameters := map[llvm.Value]Shape{}
	for _, parameter := range varyingParameters {
		parameters[parameter] = Varying
	}
	return analyse(graph, parameters, 0, isStable)
}

// Of returns the shape of a value.
func (a *Analysis) Of(value llvm.Value) Shape { return a.shapes[value] }

// IsJoin reports whether lanes can arrive at a node by different edges or in different iterations.
func (a *Analysis) IsJoin(node *flow.Node) bool { return a.joins[node] }

// IsPartial reports whether some lanes can run a node without the others.
func (a *Analysis) IsPartial(node *flow.Node) bool { return a.partial[node] }

// IsDivergent reports whether lanes can leave a loop at different times or by different exits.
func (a *Analysis) IsDivergent(loop *flow.Loop) bool { return a.divergentLoops[loop] }

// update starts from the best shape and only ever worsens it, so the analysis ends.
func (a *Analysis) update(instruction llvm.Value) {
	node := a.Graph.Node(instruction.Block())
	if node == nil {
		return
	}
	if instruction.Opcode() == llvm.Br {
		if a.Of(instruction.Condition()) != Uniform {
			a.part(node)
		}
		return
	}
	shape := a.derive(instruction, node)
	old, known := a.shapes[instruction]
	hasNewSlope := a.updateSlope(instruction)
	if known {
		if shape = shape.join(old); shape == old && !hasNewSlope && instruction.Opcode() != llvm.SExt { // ofIndex looks through that
			return
		}
	}
	a.shapes[instruction] = shape
	for _, user := range instruction.Users() {
		if _, seen := a.shapes[user]; seen || user.Opcode() == llvm.Br && known {
			a.pending = append(a.pending, user)
		}
	}
}

func (a *Analysis) derivePhi(phi llvm.Value, node *flow.Node) Shape {
	if a.joins[node] {
		return Varying
	}
	var result Shape
	first := true
	for _, operand := range phi.Operands() {
		shape, known := a.shapes[operand]
		switch {
		case operand.IsUndefined(), operand.IsInstruction() && !known:
		case first:
			result, first = shape, false
		default:
			result = result.join(shape)
		}
	}
	return result
}

// String lists the shape of each named value, and what is special about each block.
func (a *Analysis) String() string {
	var text strings.Builder
	for _, node := range a.Graph.Nodes {
		text.WriteString(node.Block.Name() + ":")
		for _, trait := range []struct {
			holds bool
			name  string
		}{
			{a.partial[node], " partial"},
			{a.joins[node], " join"},
			{node.IsHeader() && a.divergentLoops[node.Loop], " divergent-loop"},
		} {
			if trait.holds {
				text.WriteString(trait.name)
			}
		}
		text.WriteByte('\n')
		for instruction := range node.Block.Instructions() {
			if name := instruction.Name(); name != "" {
				fmt.Fprintf(&text, "  %s: %s\n", name, a.Of(instruction))
			}
		}
	}
	return text.String()
}
