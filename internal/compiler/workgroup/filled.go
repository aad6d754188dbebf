package workgroup

import "brood/internal/compiler/llvm"

const (
	// shortestFullVector keeps float4 and its kin, which hold a point or a colour, in the lanes.
	shortestFullVector = 8
	// manyFullOperations is where a copy of each for every lane would take long to compile.
	manyFullOperations = 200
)

// fillsRegisters reports whether a large kernel has been vectorized by hand, in types as long as a
// register. A small one still gains from lanes, which hide the latency of its operations.
func (k *kernel) fillsRegisters() bool {
	full := 0
	for instruction := range k.function.Instructions() {
		t, isArithmetic := instruction.Type(), instruction.Opcode().IsBinary() || instruction.IntrinsicName() != ""
		if isArithmetic && t.Kind() == llvm.VectorKind && t.Len() >= shortestFullVector && k.layout.Bits(t) >= k.Lanes*32 {
			full++
		}
	}
	return k.subGroupSize == 0 && full >= manyFullOperations
}
