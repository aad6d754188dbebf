package rewrite

import (
	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
)

// FoldLaggingCounters writes i - 1 again where LLVM has made it a phi of its own, which hides how far a[i - 1] lies from a[i].
func FoldLaggingCounters(b llvm.Builder, graph *flow.Graph) {
	for _, loop := range graph.Loops {
		header, before, latch := loop.Header.Block, loop.Header.Parent.Block, loop.Latch().Block
		for _, lagging := range header.Phis() {
			counter := lagging.Incoming(latch)
			if counter.Opcode() != llvm.Phi || counter.Block() != header {
				continue
			}
			step, isStepExact := distance(counter, counter.Incoming(latch))
			if lead, isLeadExact := distance(lagging.Incoming(before), counter.Incoming(before)); step != 0 && lead == step {
				b.Before(header.FirstAfterPhis())
				earlier := b.Add(counter, counter.Type().Const(-step))
				if isStepExact && isLeadExact {
					earlier.SetNoSignedWrap()
				}
				lagging.Replace(earlier)
			}
		}
	}
}

// distance is the small constant by which one integer exceeds another, or 0. It is exact if it holds between signed numbers too.
func distance(from, to llvm.Value) (constant int64, isExact bool) {
	first, isFirstKnown := smallConstant(from)
	if second, isKnown := smallConstant(to); isFirstKnown && isKnown {
		return second - first, true
	}
	for _, pair := range [...]struct {
		sum, term llvm.Value
		sign      int64
	}{{to, from, 1}, {from, to, -1}} {
		if pair.sum.Opcode() == llvm.Add && pair.sum.Operand(0) == pair.term {
			constant, _ = smallConstant(pair.sum.Operand(1))
			return pair.sign * constant, pair.sum.HasNoSignedWrap()
		}
	}
	return 0, false
}

// smallConstant takes those whose differences even a byte holds with either sign.
func smallConstant(value llvm.Value) (int64, bool) {
	if constant, ok := value.Int(); ok && constant > -64 && constant < 64 && value.Type().Bits() >= 8 {
		return constant, true
	}
	return 0, false
}
