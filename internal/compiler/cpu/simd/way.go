package simd

import "brood/internal/compiler/llvm"

// Way is how code that was built for an instruction serves the lanes.
type Way int

// The ways of accesses and calls. Arithmetic is always in vectors.
const (
	// Once is one scalar operation for all lanes.
	Once Way = iota
	// InVectors is loads or stores of whole vectors.
	InVectors
	// InPattern loads whole vectors and shuffles them, if the lanes' addresses lie as was guessed.
	InPattern
	// FromWindow does so if the addresses are near each other.
	FromWindow
	// Gathered is a gather, by one instruction or by a load for each lane.
	Gathered
	// InRows moves each lane's neighbouring scalars together, and transposes them.
	InRows
	// Scattered is a store by one instruction for all lanes.
	Scattered
	// EachLane is one scalar operation for each lane.
	EachLane
)

// Observer hears of each way that is built for an instruction: first of the one that is expected
// to run, then of those to which it falls back.
type Observer func(instruction llvm.Value, way Way)

func (w *widener) tell(instruction llvm.Value, way Way) {
	if w.Observer != nil {
		w.Observer(instruction, way)
	}
}
