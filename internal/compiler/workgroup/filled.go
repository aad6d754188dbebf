package workgroup

import (
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

const (
	// shortestFullVector keeps float4 and its kin, which hold a point or a colour, in the lanes.
	shortestFullVector = 8
	// manyFullOperations is where a copy of each for every lane would take long to compile.
	manyFullOperations = 200
	// scalarsForAShuffle is how many scalars a transposition moves for each shuffle, at about four for a register.
	scalarsForAShuffle = 4
)

// fillsRegisters reports whether a kernel has been vectorized by hand, and is best left so. A small one
// that mostly computes still gains from lanes, which hide the latency of its operations.
func (k *kernel) fillsRegisters() bool {
	return k.subGroupSize == 0 && (k.isLargeAndFull() || k.mostlyMovesVectors())
}

func isArithmetic(instruction llvm.Value) bool {
	return instruction.Opcode().IsBinary() || instruction.IntrinsicName() != ""
}

func isLongVector(t llvm.Type) bool {
	return t.Kind() == llvm.VectorKind && t.Len() >= shortestFullVector
}

func (k *kernel) isLargeAndFull() bool {
	full := 0
	for instruction := range k.function.Instructions() {
		if t := instruction.Type(); isArithmetic(instruction) && isLongVector(t) && k.layout.Bits(t) >= k.Lanes*32 {
			full++
		}
	}
	return full >= manyFullOperations
}

// mostlyMovesVectors reports whether turning long vectors into lanes would be most of the work.
func (k *kernel) mostlyMovesVectors() bool {
	graph, err := flow.New(k.function)
	return err == nil && weight(graph, func(instruction llvm.Value) int {
		access, isAccess := rewrite.AccessOf(instruction)
		switch opcode := instruction.Opcode(); {
		case isAccess && isLongVector(access.Value.Type()) && k.layout.Bits(access.Value.Type()) >= k.Lanes*16:
			return access.Value.Type().Len() / scalarsForAShuffle
		case isAccess, isArithmetic(instruction) && (opcode != llvm.Add || isLongVector(instruction.Type())): // a scalar sum is likely an index
			return -1
		default:
			return 0
		}
	}) > 0
}
