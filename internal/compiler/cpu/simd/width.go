package simd

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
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
	// longCopies is the bytes for each item beside which a call costs little.
	longCopies = 256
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
	if whole.callsOnce && whole.copiedBytes >= longCopies {
		return 1 // each copy passes over all lanes, and memory is quicker if those lie close together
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
	if !options.Model.MasksAreFree && !whole.scatters && !whole.movesLongs && 2*whole.live <= MostLive {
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
