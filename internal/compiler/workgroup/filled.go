package workgroup

import "brood/internal/compiler/llvm"

const (
	// shortestFullVector keeps float4 and its kin, which hold a point or a colour, in the lanes.
	shortestFullVector = 8
	// manyFullOperations is where a copy of each for every lane would take long to compile.
	manyFullOperations = 200
)

// fillsRegisters reports whether the source has been vectorized by hand, in types as long as a
// register. Running its items in lanes would multiply the code and the spills, and gain nothing.
func (k *kernel) fillsRegisters() bool {
	full, others := 0, 0
	for instruction := range k.function.Instructions() {
		if !instruction.Opcode().IsBinary() && (instruction.Opcode() != llvm.Call || instruction.IntrinsicName() == "") {
			continue
		}
		if t := instruction.Type(); t.Kind() == llvm.VectorKind && t.Len() >= shortestFullVector && k.layout.Bits(t) >= k.Lanes*32 {
			full++
		} else {
			others++
		}
	}
	return k.subGroupSize == 0 && (full > others || full >= manyFullOperations)
}
