// Package model describes an instruction set to the back end, which learns nothing of the processor elsewhere.
package model

import (
	"math"

	"brood/internal/contract/program"
)

// Model is one instruction set.
type Model struct {
	Name, Architecture string
	// Lanes is how many 32-bit values a vector register holds, and Registers how many of those there are.
	Lanes, Registers int
	// MaskLanes is the longest mask that passes from block to block in one piece. LLVM takes a longer one apart.
	MaskLanes int
	// LineBytes is the size of a cache line, and PageBytes the smallest of a page. CacheBytes is a core's own
	// cache, which the private arrays of a wide gang must fit.
	LineBytes, PageBytes, CacheBytes int64
	Order                            MemoryOrder
	// MinBypassedBytes is how much a launch must write to a buffer for non-temporal stores to pay. Zero says that they never do.
	MinBypassedBytes int64

	// MasksAreFree is set when masks have registers of their own, and a load or store under one costs no more.
	// Otherwise a mask is a vector of words, and a masked store may take a dozen cycles.
	MasksAreFree bool
	// GathersPay and ScattersPay are set when those instructions are no slower than an access for each lane.
	GathersPay, ScattersPay bool
	// GathersAreMicrocoded is set when nothing else is decoded meanwhile. A gather of words then pays only
	// where it saves the work for idle lanes.
	GathersAreMicrocoded bool
	// ConvertsAllIntegers is set when unsigned and 64-bit integers become doubles, and back, in one step.
	ConvertsAllIntegers bool
	// PermutesTwoRegisters is set when one instruction picks any elements of two registers. Otherwise it
	// moves whole blocks of 16 bytes, or does the same within each block.
	PermutesTwoRegisters bool
	// HasTernaryLogic is set when one instruction computes any bitwise function of three registers.
	HasTernaryLogic bool

	Costs Costs
	Limits
}

// All lists the instruction sets.
var All = []*Model{SSE, AVX2, AVX512, NEON}

// For returns a target's instruction set, or nil.
func For(target program.Target) *Model {
	for _, m := range All {
		if m.Architecture == target.Architecture && m.Lanes == target.Lanes {
			own := *m
			own.GathersAreMicrocoded = target.MicrocodedGathers
			return &own
		}
	}
	return nil
}

// Limits bound single rewrites, where the estimate of cost does not reach.
type Limits struct {
	// MaxInterleavedStride is the most bytes from lane to lane at which whole vectors beat a gather.
	MaxInterleavedStride int64
	// MaxMaskedFactor is the most scalars for each lane over which a mask is worth spreading.
	MaxMaskedFactor int
	// LanesPerLoopedStore is how many lanes of a scatter take as long as one turn of a loop over the active ones.
	LanesPerLoopedStore int
	// WalkSteps is how many steps along a row each lane takes at once: for scalars below a word, and for others.
	WalkSteps [2]int
	// MaxWalkInstructions is the longest such loop that is worth its copies.
	MaxWalkInstructions int
	// MaxSkippedScalars is how many a merged load may read between two that are wanted.
	MaxSkippedScalars int64
	// MaxDirectRow is the most bytes in a row at which one shuffle picks a part from all rows.
	MaxDirectRow int
	// MaxUnskipped is how many instructions are quicker to run for no lane than to branch around.
	MaxUnskipped int
	// MaxBlockingLanes bounds a gang that waits for pipes, since a pipe of fewer packets never serves it whole.
	MaxBlockingLanes int
	// MaxUnrolledStores is the widest gang whose scattered stores are worth an instruction for each lane.
	MaxUnrolledStores int
	// MaxRecomputed is how many instructions are cheaper than keeping their result across a barrier.
	MaxRecomputed int
	// MaxDuplicated is the longest region, in instructions for one register, whose masks cost more than compiling a copy without.
	MaxDuplicated int
	// MaxGuards bounds the comparisons that a region solves for, each of which costs a few instructions for a run of gangs.
	MaxGuards int
	// A group sums up the atomic updates to DeferredBins elements of up to MaxDeferredTables tables. It must clear and search them all.
	DeferredBins, MaxDeferredTables int
	// MaxSparseLoops bounds the loops of a region that get a scalar copy, since the region is analysed anew for each.
	MaxSparseLoops int
	// SparseTestPeriod is how many iterations share the cost of counting their lanes. It is a power of two.
	SparseTestPeriod int
	// MaxJammedRows bounds the rows of a group that run at once.
	MaxJammedRows int64
	// MaxCopiedByWords is the largest variable, in bytes, whose words are worth a register each.
	MaxCopiedByWords int64
	// A private array of MaxUnrolledArrayWords is worth MaxUnrolledForArray instructions, if it then lies in registers.
	MaxUnrolledArrayWords, MaxUnrolledForArray int64
	// MaxInlinedChild is the longest block, in instructions, that takes little longer than a call of it.
	MaxInlinedChild int
	// MaxGangSites bounds the bundles that a gang fills. The code for each is long, and a recursive function has it once for each of its blocks.
	MaxGangSites int64
	// MaxUnrolledGangs bounds the copies of an access to a buffer, which hide its stream from the prefetcher.
	MaxUnrolledGangs int64
	// A region prefetches for the group that is GroupsAhead. MaxPrefetches keeps that cheap where the data is at hand.
	GroupsAhead, MaxPrefetches int
	// MaxInterleaveCount is the most registers for one value that the units can keep busy.
	MaxInterleaveCount int
	// MinReorderedChain is the shortest chain of additions that the processor does not overlap with other work.
	MinReorderedChain int
	// MaxSumTerms bounds the values that a new order of a sum may keep in registers.
	MaxSumTerms int
	// CarriedDepth is how many steps later than its loads an iteration gets what comes round the loop.
	CarriedDepth int
}

var usualLimits = Limits{
	MaxInterleavedStride: 32, MaxMaskedFactor: 4, LanesPerLoopedStore: 8, WalkSteps: [2]int{8, 4}, MaxWalkInstructions: 40,
	MaxSkippedScalars: 3, MaxDirectRow: 8, MaxUnskipped: 12, MaxBlockingLanes: 16, MaxUnrolledStores: 16, MaxRecomputed: 24, MaxDuplicated: 1500,
	MaxGuards: 32, MaxJammedRows: 4, MaxSparseLoops: 8, SparseTestPeriod: 8, DeferredBins: 1024, MaxDeferredTables: 4, MaxCopiedByWords: 64, MaxInlinedChild: 400, MaxGangSites: 3,
	MaxUnrolledArrayWords: 32, MaxUnrolledForArray: 1500,
	MaxUnrolledGangs: 2, GroupsAhead: 2, MaxPrefetches: 6, MaxInterleaveCount: 8, MinReorderedChain: 7, MaxSumTerms: 8, CarriedDepth: 4,
}

// MemoryOrder is what a processor promises of plain vector accesses.
type MemoryOrder int

// The memory orders.
const (
	// Weak promises nothing, so that each lane of an atomic access needs an instruction of its own.
	Weak MemoryOrder = iota
	// TotalStoreOrder makes each aligned element atomic. A load acquires, and a store releases.
	TotalStoreOrder
)

// RegisterBytes is the size of a vector register.
func (m *Model) RegisterBytes() int64 { return 4 * int64(m.Lanes) }

// RegistersFor counts the registers that some bytes take.
func (m *Model) RegistersFor(bytes int64) float64 {
	return math.Ceil(float64(bytes) / float64(m.RegisterBytes()))
}
