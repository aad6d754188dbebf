package simd

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

const (
	mostRegisters      = 4
	operationsPerCycle = 4
	// overlappedOperations is the length up to which the processor runs one gang's code beside the
	// next one's by itself.
	overlappedOperations = 48
	// mostLiveToShareCalls leaves out kernels whose packets are long vectors.
	mostLiveToShareCalls = 16
	// mostStraightBlocks allows for a bounds test. With more branches, wider gangs part more often.
	mostStraightBlocks = 6
	// largestWidened bounds the functions, in instructions, that are worth compiling several times over.
	largestWidened = 500
)

// RegistersForEachValue returns 1, 2 or 4. More lanes than a register holds give a chain of dependent
// operations others to run while it waits, and share the cost of what is done once for a gang, as far as
// the processor's registers go.
func RegistersForEachValue(shapes *shape.Analysis, registers int, options Options) int {
	whole := measure(shapes, shapes.Graph.Nodes, nil, options)
	if whole.instructions > largestWidened {
		return 1
	}
	if whole.callsOnce && whole.live <= mostLiveToShareCalls {
		return mostRegisters // more lanes then share the call, which costs more than spilling
	}
	wanted, allowed := 1, mostRegisters
	consider := func(code work) {
		wanted = max(wanted, (code.cycles*operationsPerCycle+code.operations/2)/max(code.operations, 1))
		allowed = min(allowed, registers/max(code.live, 1))
		if code.walksRows {
			allowed = 1
		}
	}
	for _, loop := range shapes.Graph.Loops {
		code := work{}
		if !slices.ContainsFunc(loop.Nodes, func(node *flow.Node) bool { return node.Loop != loop }) {
			code = measure(shapes, loop.Nodes, loop, options)
			consider(code)
		}
		switch {
		case code.streams && leavesInOrder(shapes, loop), code.looksUp:
			wanted = mostRegisters // memory then has more to fetch at once
		case shapes.IsDivergent(loop): // the more lanes, the longer most of them wait for the last
			allowed = min(allowed, 2)
		}
	}
	if whole.widestAccess > 0 && whole.widestAccess < 4 { // else a load would not fill a register
		wanted = max(wanted, 2)
		consider(work{live: whole.live / 2, walksRows: whole.walksRows})
	}
	if len(shapes.Graph.Loops) == 0 && len(shapes.Graph.Nodes) <= mostStraightBlocks && whole.operations > overlappedOperations {
		consider(whole)
	}
	if whole.updatesOnce {
		wanted = mostRegisters
		consider(whole)
	}
	if factor := min(wanted, allowed); factor >= 2 {
		return factor &^ 1
	}
	return 1
}

// leavesInOrder reports whether a loop ends on a count that is alike for neighbouring lanes.
func leavesInOrder(shapes *shape.Analysis, loop *flow.Loop) bool {
	condition := loop.Latch().Block.Terminator().Condition()
	return len(loop.Exits) == 1 && !condition.IsNil() && condition.Opcode() == llvm.ICmp &&
		!shapes.Of(condition.Operand(0)).Varying && !shapes.Of(condition.Operand(1)).Varying
}

// work describes the vector code of a loop's iteration, or of a function.
type work struct {
	instructions, operations int
	// cycles is the longest chain. In a loop, only chains from one iteration to the next count.
	cycles int
	// live is the most registers in use at once.
	live int
	// A scattered access looks up if data decides its address. Otherwise each lane is likely to walk a row
	// of its own, and more rows at once are more than the caches can follow.
	looksUp, walksRows bool
	// streams is set if the lanes access a buffer side by side.
	streams bool
	// callsOnce and updatesOnce are set if one call, or one locked operation, serves all lanes.
	callsOnce, updatesOnce bool
	// widestAccess is the size of the largest value that the lanes load or store.
	widestAccess int64
}

func measure(shapes *shape.Analysis, nodes []*flow.Node, loop *flow.Loop, options Options) work {
	var instructions []llvm.Value
	for _, node := range nodes {
		instructions = slices.AppendSeq(instructions, node.Block.Instructions())
	}
	code, lifetimes := work{instructions: len(instructions), cycles: longestChain(shapes, instructions, loop)}, lifetimes{}
	fromData := map[llvm.Value]bool{}
	for i, instruction := range instructions {
		code.callsOnce = code.callsOnce || shape.IsGangOnce(instruction) && !shape.IsGroupOnce(instruction)
		code.walksRows = code.walksRows || instruction.Opcode() == llvm.Call && instruction.IntrinsicName() == "" && loop != nil
		if access, ok := rewrite.AccessOf(instruction); ok {
			code.noteAccess(shapes, instruction, fromData[access.Address], options)
		}
		for _, operand := range instruction.Operands() {
			if shapes.Of(operand).Varying {
				lifetimes.use(operand, i+1)
				fromData[instruction] = fromData[instruction] || fromData[operand]
			}
		}
		if shapes.Of(instruction).Varying {
			lifetimes.define(instruction, i+1)
			if instruction.Opcode() != llvm.Phi {
				code.operations += registersOf(instruction.Type())
			}
			fromData[instruction] = fromData[instruction] || bringsData(shapes.Graph, loop, instruction)
		}
	}
	code.live = lifetimes.most(code.instructions)
	return code
}

// bringsData reports whether an instruction reads memory, or carries more than a count round a loop.
func bringsData(graph *flow.Graph, loop *flow.Loop, instruction llvm.Value) bool {
	if instruction.Opcode() == llvm.Phi {
		return loop != nil && instruction.Block() == loop.Header.Block && !isCounter(graph, loop, instruction)
	}
	return instruction.Opcode() == llvm.Load || rewrite.IsUpdate(instruction)
}

func (code *work) noteAccess(shapes *shape.Analysis, instruction llvm.Value, followsData bool, options Options) {
	access, _ := rewrite.AccessOf(instruction)
	form, size := shapes.Of(access.Address), instruction.Block().Function().Module().Layout().Size(access.Value.Type())
	if form == shape.Uniform {
		code.updatesOnce = code.updatesOnce || instruction.Opcode() == llvm.AtomicRMW && instruction.Update() != llvm.UpdateXchg && options.Storage(access.Address) != Local
		return
	}
	code.widestAccess = max(code.widestAccess, size)
	switch {
	case !IsScattered(shapes, instruction):
		code.streams = code.streams || form.Stride <= size && FollowsLanes(shapes, instruction, options.Storage)
	case followsData && size >= 4 && size <= 8 && options.HasMaskRegisters: // for which there is an instruction
		code.looksUp = true
	default:
		code.walksRows = true
	}
}

func longestChain(shapes *shape.Analysis, instructions []llvm.Value, loop *flow.Loop) int {
	isCarried := func(value llvm.Value) bool { return value.Opcode() == llvm.Phi && value.Block() == loop.Header.Block }
	longest, ready := 0, map[llvm.Value]int{}
	for _, instruction := range instructions {
		start, chained := 0, loop == nil || isCarried(instruction)
		for _, operand := range instruction.Operands() {
			if at, ok := ready[operand]; ok {
				start, chained = max(start, at), true
			}
		}
		if !chained || !shapes.Of(instruction).Varying {
			continue
		}
		ready[instruction] = start + latency(instruction)
		if loop == nil || slices.ContainsFunc(instruction.Users(), isCarried) {
			longest = max(longest, ready[instruction])
		}
	}
	return longest
}

func latency(instruction llvm.Value) int {
	switch instruction.Opcode() {
	case llvm.Phi:
		return 0
	case llvm.FAdd, llvm.FSub, llvm.FMul, llvm.Mul, llvm.Call:
		return 4
	default:
		return 2
	}
}

// registersOf counts the registers of a varying value, if a register holds 32 bits for each lane.
func registersOf(t llvm.Type) int {
	switch kind := t.Kind(); {
	case kind == llvm.VectorKind:
		return t.Len() * registersOf(t.Element())
	case kind == llvm.DoubleKind, kind == llvm.PointerKind, kind == llvm.IntegerKind && t.Bits() > 32:
		return 2
	default:
		return 1
	}
}

// lifetimes has the first and last position of each value in some straight code. A value from
// outside is alive throughout, and has no last position.
type lifetimes map[llvm.Value][2]int

func (l lifetimes) define(value llvm.Value, at int) { l[value] = [2]int{at, at} }

func (l lifetimes) use(value llvm.Value, at int) {
	if span := l[value]; span[0] > 0 {
		l[value] = [2]int{span[0], at}
	} else {
		l[value] = [2]int{0, -1}
	}
}

func (l lifetimes) most(length int) int {
	changes := make([]int, length+1)
	for value, span := range l {
		changes[span[0]] += registersOf(value.Type())
		if span[1] >= 0 {
			changes[span[1]] -= registersOf(value.Type())
		}
	}
	live, most := 0, 0
	for _, change := range changes {
		live += change
		most = max(most, live)
	}
	return most + 1
}
