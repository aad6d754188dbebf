package workgroup

import (
	"slices"
	"strings"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// waitKind says what a loop that can wait needs in order to go on.
type waitKind int

const (
	// polls may be waiting for anything.
	polls waitKind = iota
	// idles repeats an iteration in which all its pipe calls fail, until one of them succeeds.
	idles
	// retries idles on its only pipe call, and ends when that succeeds.
	retries
)

func classifyWait(graph *flow.Graph, loop *flow.Loop) waitKind {
	hints := callsIn(loop.Nodes, shape.FailureHint)
	if len(hints) == 0 || !traceIteration(graph, loop, true).repeats() {
		return polls
	}
	reservations := slices.DeleteFunc(flow.InstructionsIn(loop.Nodes), func(call llvm.Value) bool {
		return !shape.IsPipeCall(call) || !strings.Contains(call.CalleeName(), "reserve")
	})
	if len(reservations) == 1 && graph.Node(hints[0].Block()).Dominates(loop.Latch()) && !traceIteration(graph, loop, false).goesRound() {
		return retries
	}
	return idles
}

// iteration is what one round of a loop does if its pipe calls all fail, or all succeed.
type iteration struct {
	graph *flow.Graph
	loop  *flow.Loop
	// sources lists, for each node that the round can reach, the nodes from which it does.
	sources map[*flow.Node][]*flow.Node
	// equals maps values to the constants or earlier values that they then are.
	equals map[llvm.Value]llvm.Value
	steady map[llvm.Value]bool
	nodes  []*flow.Node
}

func traceIteration(graph *flow.Graph, loop *flow.Loop, failed bool) *iteration {
	r := &iteration{graph: graph, loop: loop, sources: map[*flow.Node][]*flow.Node{}, equals: map[llvm.Value]llvm.Value{}, steady: map[llvm.Value]bool{}}
	b := loop.Header.Block.Terminator().Type().Context().NewBuilder()
	defer b.Dispose()
	for _, node := range loop.Nodes {
		if node != loop.Header && len(r.sources[node]) == 0 {
			continue
		}
		r.nodes = append(r.nodes, node)
		for instruction := range node.Block.Instructions() {
			if instruction.CalleeName() == shape.FailureHint {
				r.equals[instruction] = instruction.Type().Zero()
				if failed {
					r.equals[instruction] = instruction.Type().AllOnes()
				}
			} else if value := r.fold(b, node, instruction); !value.IsNil() {
				r.equals[instruction] = value
			}
		}
		successors := node.Successors
		if condition := node.Block.Terminator().Condition(); !condition.IsNil() {
			if known, ok := r.of(condition).Int(); ok {
				successors = successors[1+known:][:1] // true is -1
			}
		}
		for _, next := range successors {
			r.sources[next] = append(r.sources[next], node)
		}
	}
	return r
}

func (r *iteration) of(value llvm.Value) llvm.Value {
	if equal, ok := r.equals[value]; ok {
		return equal
	}
	return value
}

// incoming lists the different values that a phi can take.
func (r *iteration) incoming(phi llvm.Value) (values []llvm.Value) {
	for _, source := range r.sources[r.graph.Node(phi.Block())] {
		if value := r.of(phi.Incoming(source.Block)); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// fold returns null if it knows nothing of an instruction. A builder folds constants, and inserts nothing for them.
func (r *iteration) fold(b llvm.Builder, node *flow.Node, instruction llvm.Value) llvm.Value {
	opcode := instruction.Opcode()
	operand := func(i int) (value llvm.Value, number int64, isKnown bool) {
		value = r.of(instruction.Operand(i))
		number, isKnown = value.Int()
		return value, number, isKnown
	}
	switch opcode {
	case llvm.Phi:
		if values := r.incoming(instruction); len(values) == 1 && !node.IsHeader() {
			return values[0]
		}
	case llvm.Select:
		if _, condition, ok := operand(0); ok {
			return r.of(instruction.Operand(int(2 + condition)))
		}
		if r.of(instruction.Operand(1)) == r.of(instruction.Operand(2)) {
			return r.of(instruction.Operand(1))
		}
	case llvm.Freeze:
		return r.of(instruction.Operand(0))
	case llvm.ZExt, llvm.SExt, llvm.Trunc:
		if x, _, ok := operand(0); ok {
			return b.Cast(opcode, x, instruction.Type())
		}
	case llvm.ICmp, llvm.Add, llvm.Sub, llvm.And, llvm.Or, llvm.Xor:
		x, first, isFirstKnown := operand(0)
		y, second, isSecondKnown := operand(1)
		switch {
		case isFirstKnown && isSecondKnown && opcode == llvm.ICmp:
			return b.ICmp(instruction.Predicate(), x, y)
		case isFirstKnown && isSecondKnown:
			return b.Binary(opcode, x, y)
		case isSecondKnown:
			return foldWithConstant(opcode, x, y, second)
		case isFirstKnown && opcode != llvm.Sub:
			return foldWithConstant(opcode, y, x, first)
		}
	}
	return llvm.Value{}
}

func foldWithConstant(opcode llvm.Opcode, x, constant llvm.Value, number int64) llvm.Value {
	switch {
	case opcode == llvm.And && number == 0, opcode == llvm.Or && number == -1:
		return constant
	case opcode == llvm.And && number == -1, opcode != llvm.ICmp && number == 0:
		return x
	}
	return llvm.Value{}
}

func (r *iteration) goesRound() bool { return len(r.sources[r.loop.Header]) > 0 }

// canLeave reports whether the round has a way out of the loop.
func (r *iteration) canLeave() bool {
	return slices.ContainsFunc(r.loop.Exits, func(exit *flow.Node) bool { return len(r.sources[exit]) > 0 })
}

// repeats reports whether the next round would take the same path and make the same calls, and no other item could tell.
func (r *iteration) repeats() bool {
	for _, node := range r.nodes {
		if node.Loop != r.loop {
			return false
		}
		for instruction := range node.Block.Instructions() {
			if !r.isRepeatable(instruction) {
				return false
			}
		}
	}
	return r.goesRound()
}

func (r *iteration) isRepeatable(instruction llvm.Value) bool {
	switch {
	case instruction.Opcode() == llvm.Br:
		return instruction.Condition().IsNil() || r.isSteady(instruction.Condition())
	case instruction.CalleeName() == shape.FailureHint:
		return r.isSteady(instruction.Operand(1)) && r.isSteady(instruction.Operand(2))
	case instruction.Opcode() == llvm.Call:
		_, isExchange := shape.ExchangeOf(instruction)
		return isCut(instruction) || isExchange || shape.IsPipeCall(instruction) || slices.Contains(pureCalls, instruction.CalleeName()) ||
			instruction.IntrinsicName() != "" && !isVolatileCopy(instruction)
	case instruction.Opcode() == llvm.Store:
		return rewrite.IsPlain(instruction)
	default:
		return !rewrite.IsUpdate(instruction)
	}
}

var pureCalls = []string{shape.GangRank, shape.GangSize, plainSlotCall}

// isSteady reports whether a value is the same in the next round.
func (r *iteration) isSteady(value llvm.Value) bool {
	if value = r.of(value); !value.IsInstruction() || !r.loop.Contains(r.graph.Node(value.Block())) {
		return true
	}
	isSteady, isKnown := r.steady[value]
	if isKnown {
		return isSteady
	}
	areSteady := func(values []llvm.Value) bool {
		return !slices.ContainsFunc(values, func(operand llvm.Value) bool { return !r.isSteady(operand) })
	}
	switch opcode := value.Opcode(); {
	case opcode == llvm.Phi && value.Block() == r.loop.Header.Block:
		isSteady = r.of(value.Incoming(r.loop.Latch().Block)) == value
	case opcode == llvm.Phi:
		isSteady = areSteady(r.incoming(value))
	default:
		_, isArithmetic := model.VectorForms[value.IntrinsicName()]
		isSteady = (isArithmetic || isRepeatable(value)) && areSteady(value.Operands())
	}
	r.steady[value] = isSteady
	return isSteady
}
