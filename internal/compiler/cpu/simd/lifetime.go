package simd

import "brood/internal/compiler/llvm"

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
