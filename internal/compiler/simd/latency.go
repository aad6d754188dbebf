package simd

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

const (
	// MostLive is how many registers' worth of values a gang may keep alive. That is twice the registers of
	// AVX2 and SSE, where it is quicker to spill than to wait.
	MostLive = 32
	// Eight registers keep two units with a latency of four busy. Other gains end at four.
	mostRegisters, manyRegisters = 8, 4
	// mostLanes is how many a word's bits can mask.
	mostLanes          = 64
	operationsPerCycle = 4
	// overlappedOperations is the length up to which the processor runs one gang's code beside the
	// next one's by itself.
	overlappedOperations = 48
	// overlappedCycles is the same for the longest chain in it.
	overlappedCycles = 64
	// mostLiveToShareCalls leaves out kernels whose packets are long vectors.
	mostLiveToShareCalls = 16
	// mostStraightBlocks allows for a bounds test. With more branches, wider gangs part more often.
	mostStraightBlocks = 6
	// largestWidened bounds the functions, in instructions, that are worth compiling several times over.
	largestWidened = 500
)

// RegistersForEachValue returns 1, 2, 4 or 8. More lanes than a register holds give a chain of dependent
// operations others to run while it waits, and share the cost of what is done once for a gang, as far as
// MostLive goes.
func RegistersForEachValue(shapes *shape.Analysis, options Options) int {
	whole := measure(shapes, shapes.Graph.Nodes, nil, options)
	if whole.instructions > largestWidened {
		return 1
	}
	if whole.callsOnce && whole.live <= mostLiveToShareCalls {
		return manyRegisters // more lanes then share the call, which costs more than spilling
	}
	wanted, allowed := 1, min(mostRegisters, mostLanes/options.Lanes)
	consider := func(code work) {
		wanted = max(wanted, (code.cycles*operationsPerCycle+code.operations/2)/max(code.operations, 1))
		allowed = min(allowed, MostLive/max(code.live, 1))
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
		case code.streams && leavesInOrder(shapes, loop), code.looksUp: // memory then has more to fetch at once
			wanted, allowed = manyRegisters, min(allowed, manyRegisters)
		case shapes.IsDivergent(loop): // the more lanes, the longer most of them wait for the last
			allowed = min(allowed, 2)
		}
	}
	if whole.widestAccess > 0 && whole.widestAccess < 4 { // else a load would not fill a register
		wanted = max(wanted, 2)
		consider(work{live: whole.live / 2, walksRows: whole.walksRows})
	}
	if len(shapes.Graph.Loops) == 0 && len(shapes.Graph.Nodes) <= mostStraightBlocks &&
		(whole.operations > overlappedOperations || whole.cycles > overlappedCycles) {
		consider(whole)
	}
	if whole.updatesOnce {
		wanted = max(wanted, manyRegisters)
		consider(whole)
	}
	// A gang's tests and jumps weigh more beside short vectors.
	if !options.HasMaskRegisters && !whole.scatters && !whole.movesLongs && 2*whole.live <= MostLive {
		wanted, allowed = max(wanted, 2), max(allowed, 2)
	}
	return 1 << bits.Len(uint(min(wanted, allowed)/2))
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
	// scatters is set if either is, other than for the same element of each lane's private array.
	scatters bool
	// streams is set if the lanes access a buffer side by side.
	streams bool
	// callsOnce and updatesOnce are set if one call, or one locked operation, serves all lanes.
	callsOnce, updatesOnce bool
	// movesLongs is set if the lanes access scalars of 64 bits, which take two registers.
	movesLongs bool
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
			if shapes.Of(operand).Varying && !isCarried(loop, instruction) {
				lifetimes.use(operand, i+1)
				fromData[instruction] = fromData[instruction] || fromData[operand]
			}
		}
		if shapes.Of(instruction).Varying {
			lifetimes.define(instruction, i+1)
			if goesRound(loop, instruction) {
				lifetimes.use(instruction, len(instructions))
			}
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
		return isCarried(loop, instruction) && !graph.IsCounter(loop, instruction)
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
	code.movesLongs = code.movesLongs || size == 8 && access.Value.Type().Kind() != llvm.VectorKind
	code.scatters = code.scatters || IsScattered(shapes, instruction) && !isSameElement(shapes, access.Address)
	switch {
	case !IsScattered(shapes, instruction):
		code.streams = code.streams || form.Stride <= size && FollowsLanes(shapes, instruction, options.Storage)
	case followsData && size >= 4 && size <= 8:
		code.looksUp = true
	default:
		code.walksRows = true
	}
}

// isSameElement reports whether the lanes point to the same place in their own private arrays.
func isSameElement(shapes *shape.Analysis, address llvm.Value) bool {
	for address.Opcode() == llvm.GetElementPtr && shapes.AllUniform(address.Operands()[1:]) {
		address = address.Operand(0)
	}
	return address.Opcode() == llvm.Alloca
}

func isCarried(loop *flow.Loop, value llvm.Value) bool {
	return loop != nil && value.Opcode() == llvm.Phi && value.Block() == loop.Header.Block
}

// goesRound reports whether the next iteration starts with a value.
func goesRound(loop *flow.Loop, value llvm.Value) bool {
	return slices.ContainsFunc(value.Users(), func(user llvm.Value) bool { return isCarried(loop, user) })
}

func longestChain(shapes *shape.Analysis, instructions []llvm.Value, loop *flow.Loop) int {
	longest, ready := 0, map[llvm.Value]int{}
	for _, instruction := range instructions {
		start, chained := 0, loop == nil || isCarried(loop, instruction)
		for _, operand := range instruction.Operands() {
			if at, ok := ready[operand]; ok {
				start, chained = max(start, at), true
			}
		}
		if !chained || !shapes.Of(instruction).Varying {
			continue
		}
		ready[instruction] = start + latency(instruction)
		if loop == nil || goesRound(loop, instruction) {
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
		l[value] = [2]int{span[0], max(span[1], at)}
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
