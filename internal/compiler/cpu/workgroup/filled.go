package workgroup

import (
	"math/bits"
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/simd"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

const (
	// manyFullOperations is where a copy of each for every lane would take long to compile.
	manyFullOperations = 200
	// longChain is how many operations in a row wait long enough to pay for spills.
	longChain = 8
	// scalarsForAShuffle is how many scalars a transposition moves for each shuffle, at about four for a register.
	scalarsForAShuffle = 4
)

// wholeVectorLanes returns how many items run side by side, each with its vectors whole, if the kernel
// has been vectorized by hand and is best left so. Otherwise it returns 0.
func (k *kernel) wholeVectorLanes() int {
	const mostItems = 8
	graph, err := flow.New(k.function)
	// Many lanes share one call of a pipe, which saves more than transposing costs.
	if err != nil || k.SubGroupSize > 0 || slices.ContainsFunc(slices.Collect(k.function.Instructions()), shape.IsGangOnce) {
		return 0
	}
	operations, chain := k.fullOperations(graph)
	mostWait := 5*chain >= 2*operations // for the operation before
	switch carried := k.carriedRegisters(graph); {
	case operations >= manyFullOperations && mostWait:
		return 2
	case operations >= manyFullOperations, k.mostlyMovesVectors(graph):
		return 1
	case carried*k.Model.Lanes >= k.Model.Registers: // in lanes, they would leave no register
		live := k.Model.Registers
		if mostWait && chain >= longChain {
			live = simd.MostLive
		}
		return min(1<<bits.Len(uint(live/carried/4)), mostItems)
	default:
		return 0
	}
}

func (k *kernel) isFull(t llvm.Type) bool {
	return access.IsLongVector(t) && k.layout.Bits(t) >= k.Model.Lanes*32
}

func isArithmetic(instruction llvm.Value) bool {
	return instruction.Opcode().IsBinary() || instruction.IntrinsicName() != ""
}

// fullOperations counts the operations on full registers, and those in the longest chain of them.
func (k *kernel) fullOperations(graph *flow.Graph) (count, chain int) {
	depths := map[llvm.Value]int{}
	for _, node := range graph.Nodes {
		for instruction := range node.Block.Instructions() {
			depth := 0
			for _, operand := range instruction.Operands() {
				depth = max(depth, depths[operand])
			}
			if isArithmetic(instruction) && k.isFull(instruction.Type()) {
				count, depth = count+1, depth+1
			}
			depths[instruction], chain = depth, max(chain, depth)
		}
	}
	return count, chain
}

// carriedRegisters is the most full registers that a loop carries round for one item.
func (k *kernel) carriedRegisters(graph *flow.Graph) (most int) {
	for _, loop := range graph.Loops {
		carried := 0
		for _, phi := range loop.Header.Block.Phis() {
			if k.isFull(phi.Type()) {
				carried += k.layout.Bits(phi.Type()) / (k.Model.Lanes * 32)
			}
		}
		most = max(most, carried)
	}
	return most
}

// mostlyMovesVectors reports whether turning long vectors into lanes would be most of the work.
func (k *kernel) mostlyMovesVectors(graph *flow.Graph) bool {
	return weight(graph, func(instruction llvm.Value) int {
		parts, isAccess := rewrite.AccessOf(instruction)
		switch opcode := instruction.Opcode(); {
		case isAccess && access.IsLongVector(parts.Value.Type()) && k.layout.Bits(parts.Value.Type()) >= k.Model.Lanes*8:
			return parts.Value.Type().Len() / scalarsForAShuffle
		case isAccess, isArithmetic(instruction) && (opcode != llvm.Add || access.IsLongVector(instruction.Type())): // a scalar sum is likely an index
			return -1
		default:
			return 0
		}
	}) > 0
}
