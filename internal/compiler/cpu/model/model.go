// Package model describes an instruction set to the back end, which learns nothing of the processor elsewhere.
package model

import (
	"fmt"
	"math"
)

// Model is one instruction set.
type Model struct {
	Name string
	// Lanes is how many 32-bit values a vector register holds, and Registers how many of those there are.
	Lanes, Registers int
	// MaskLanes is the longest mask that passes from block to block in one piece. LLVM takes a longer one apart.
	MaskLanes int
	// LineBytes is the size of a cache line, and PageBytes the smallest of a page.
	LineBytes, PageBytes int64
	Order                MemoryOrder

	// MasksAreFree is set when masks have registers of their own, and a load or store under one costs no more.
	// Otherwise a mask is a vector of words, and a masked store may take a dozen cycles.
	MasksAreFree bool
	// GathersPay and ScattersPay are set when those instructions are no slower than an access for each lane.
	GathersPay, ScattersPay bool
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
	// MaxUnskipped is how many instructions are quicker to run for no lane than to branch around.
	MaxUnskipped int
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

// For finds the model that has so many lanes.
func For(models []*Model, lanes int) (*Model, error) {
	for _, m := range models {
		if m.Lanes == lanes {
			return m, nil
		}
	}
	return nil, fmt.Errorf("no instruction set has %d lanes", lanes)
}
