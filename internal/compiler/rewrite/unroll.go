package rewrite

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
)

// Unrolling bounds the arrays that are worth registers, and the code that each may cost.
type Unrolling struct{ MaxArrayBytes, MaxInstructions int64 }

// RequestForArrays asks LLVM to unroll the loops whose counters index a small private array, if that
// makes all its indices constant, so that it can lie in registers. It reports whether there are any.
func (limits Unrolling) RequestForArrays(function llvm.Value) (isRequested bool, err error) {
	arrays := slices.DeleteFunc(VariablesOf(function), func(array llvm.Value) bool {
		return function.Module().Layout().Size(array.AllocatedType()) > limits.MaxArrayBytes
	})
	if len(arrays) == 0 {
		return false, nil
	}
	graph, err := flow.Normalize(function)
	if err != nil {
		return false, err
	}
	for _, array := range arrays {
		u := arrayLoops{Unrolling: limits, graph: graph, trips: map[*flow.Loop]int64{}, bounds: map[llvm.Value]int64{}}
		if !u.fixesIndices(array) || !u.isAffordable() {
			continue
		}
		for loop := range u.trips {
			if latch := loop.Latch().Block.Terminator(); !latch.HasMetadata("llvm.loop") { // the program's own wish stands
				latch.RequestFullUnrolling()
				isRequested = true
			}
		}
	}
	return isRequested, nil
}

// arrayLoops collects the loops that one array needs unrolled.
type arrayLoops struct {
	Unrolling
	graph *flow.Graph
	// trips has an estimate for each: the largest constant that its end depends on.
	trips map[*flow.Loop]int64
	// bounds has the largest constant that each value depends on, or unfixed.
	bounds map[llvm.Value]int64
}

const unfixed = -1

func (u arrayLoops) fixesIndices(address llvm.Value) bool {
	for _, user := range address.Users() {
		switch user.Opcode() {
		case llvm.GetElementPtr, llvm.AddrSpaceCast:
			if u.boundOfAll(user.Operands()[1:]) == unfixed || !u.fixesIndices(user) {
				return false
			}
		case llvm.Store:
			if user.Operand(0) == address {
				return false
			}
		case llvm.Load, llvm.Call: // the calls that are left copy or fill it
		default:
			return false
		}
	}
	return true
}

func (u arrayLoops) boundOfAll(values []llvm.Value) (bound int64) {
	for _, value := range values {
		next := u.boundOf(value)
		if next == unfixed {
			return unfixed
		}
		bound = max(bound, next)
	}
	return bound
}

func (u arrayLoops) boundOf(value llvm.Value) int64 {
	if constant, isConstant := value.Int(); isConstant {
		return max(constant, -constant, 0)
	}
	if bound, seen := u.bounds[value]; seen {
		return bound
	}
	u.bounds[value] = 0 // for a counter's next value
	bound := int64(unfixed)
	switch opcode := value.Opcode(); {
	case opcode.IsBinary(), opcode.IsCast(), opcode == llvm.ICmp, opcode == llvm.Select, opcode == llvm.Freeze:
		bound = u.boundOfAll(value.Operands())
	case opcode == llvm.Phi && u.graph.Node(value.Block()).IsHeader():
		if bound = u.boundOfAll(value.Operands()); bound != unfixed && !u.add(u.graph.Node(value.Block()).Loop, bound) {
			bound = unfixed
		}
	}
	u.bounds[value] = bound
	return bound
}

// add reports whether a loop has a test at either end that unrolling would decide.
func (u arrayLoops) add(loop *flow.Loop, counterBound int64) bool {
	if _, added := u.trips[loop]; added {
		return true
	}
	u.trips[loop] = 0
	for _, node := range []*flow.Node{loop.Header, loop.Latch()} {
		condition := node.Block.Terminator().Condition()
		if condition.IsNil() || condition.Opcode() != llvm.ICmp || !slices.ContainsFunc(node.Successors, func(next *flow.Node) bool { return !loop.Contains(next) }) {
			continue
		}
		if bound := u.boundOfAll(condition.Operands()); bound != unfixed {
			u.trips[loop] = min(max(bound, counterBound, 1), u.MaxInstructions)
			return true
		}
	}
	return false
}

func (u arrayLoops) isAffordable() bool {
	var total int64
	nodes := map[*flow.Node]bool{}
	for loop := range u.trips {
		for _, node := range loop.Nodes {
			nodes[node] = true
		}
	}
	for node := range nodes {
		var size int64
		for instruction := range node.Block.Instructions() {
			if _, folds := u.bounds[instruction]; !folds && instruction.Opcode() != llvm.GetElementPtr {
				size++
			}
		}
		for loop := node.Loop; loop != nil; loop = loop.Parent {
			size = min(size*max(u.trips[loop], 1), u.MaxInstructions+1)
		}
		total += size
	}
	return total <= u.MaxInstructions
}
