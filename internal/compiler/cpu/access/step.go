package access

import (
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
)

// StepIn returns how far an address or an integer moves in each iteration of a loop. It fails unless that is a constant.
// An index is presumed not to wrap, so the answer may guide a choice, but no result may rest on it.
func (g *Gang) StepIn(loop *flow.Loop, value llvm.Value) (step int64, ok bool) {
	return newSteps(g.Layout, g.Shapes.Graph, loop).of(value)
}

// Leaps reports whether a loop loads, and each load that moves does so by a line or more in an iteration.
func Leaps(m *model.Model, layout llvm.Layout, graph *flow.Graph, loop *flow.Loop) (leaps bool) {
	steps := newSteps(layout, graph, loop)
	for _, load := range flow.InstructionsIn(loop.Nodes) {
		if load.Opcode() != llvm.Load {
			continue
		}
		if step, ok := steps.of(load.Operand(0)); max(step, -step) >= m.LineBytes {
			leaps = true
		} else if !ok || step != 0 {
			return false
		}
	}
	return leaps
}

// sureStepIn is how far the origin moves in each iteration, whatever the data.
func (o Origin) sureStepIn(layout llvm.Layout, graph *flow.Graph, loop *flow.Loop) (bytes int64, ok bool) {
	for _, t := range append(o.terms[:o.count], term{value: o.base, scale: 1}) {
		if !t.value.IsInstruction() || !loop.Contains(graph.Node(t.value.Block())) {
			continue
		}
		if t.value.Opcode() != llvm.Phi {
			return 0, false
		}
		step, ok := newSteps(layout, graph, loop).ofCounter(t.value)
		if !ok {
			return 0, false
		}
		if next := t.value.Incoming(loop.Latch().Block); next.Opcode() != llvm.GetElementPtr && o.partsOf(term{next, t.extension, t.scale}) == nil { // it may wrap
			return 0, false
		}
		bytes += step * t.scale
	}
	return bytes, !o.mayWrap || max(bytes, -bytes) < maxWrappingOffset
}

// steps finds by how much integers and pointers grow in each iteration of a loop.
type steps struct {
	layout llvm.Layout
	graph  *flow.Graph
	loop   *flow.Loop
	known  map[llvm.Value]int64
}

func newSteps(layout llvm.Layout, graph *flow.Graph, loop *flow.Loop) steps {
	return steps{layout, graph, loop, map[llvm.Value]int64{}}
}

func (s steps) of(value llvm.Value) (step int64, ok bool) {
	if !value.IsInstruction() || !s.loop.Contains(s.graph.Node(value.Block())) {
		return 0, true
	}
	if step, ok = s.known[value]; ok {
		return step, true
	}
	if value.Opcode() == llvm.Phi {
		return s.ofCounter(value)
	}
	factors := s.factorsOf(value)
	for i, factor := range factors {
		part, ok := s.of(value.Operand(i))
		if !ok {
			return 0, false
		}
		step += part * factor
	}
	if factors != nil {
		s.known[value] = step
	}
	return step, factors != nil
}

func (s steps) ofCounter(phi llvm.Value) (step int64, ok bool) {
	if phi.Block() != s.loop.Header.Block {
		return 0, false
	}
	next := phi.Incoming(s.loop.Latch().Block)
	factors := s.factorsOf(next)
	if len(factors) != 2 || next.Operand(0) != phi {
		return 0, false
	}
	step, ok = next.Operand(1).Int()
	return step * factors[1], ok
}

// factorsOf returns those of the first operands, if a value is a weighted sum of them.
func (s steps) factorsOf(value llvm.Value) []int64 {
	switch opcode := value.Opcode(); {
	case opcode == llvm.SExt, opcode == llvm.ZExt, opcode == llvm.Trunc && value.Type().Bits() >= 32:
		return []int64{1}
	case opcode == llvm.Add, opcode == llvm.Or && value.IsDisjoint():
		return []int64{1, 1}
	case opcode == llvm.Xor && value.Operand(1) == value.Type().AllOnes():
		return []int64{-1}
	case opcode == llvm.Sub:
		return []int64{1, -1}
	case opcode == llvm.GetElementPtr && value.OperandCount() == 2:
		return []int64{1, s.layout.Size(value.SourceType())}
	case opcode == llvm.Mul:
		if factor, ok := value.Operand(1).Int(); ok {
			return []int64{factor}
		}
	case opcode == llvm.Shl:
		if bits, ok := value.Operand(1).Int(); ok && bits >= 0 && bits < 32 {
			return []int64{1 << bits}
		}
	default:
	}
	return nil
}
