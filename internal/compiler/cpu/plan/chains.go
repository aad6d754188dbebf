package plan

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// chains has the cycles of a body's longest chains of dependent operations.
type chains struct {
	// within is any chain, and carried one that leads from an iteration to the next.
	within, carried float64
}

// measure finds what a body waits for, and what it keeps alive. Other gangs fill the waits of a loop with a barrier.
func (p *profile) measure(b *body) {
	carried := map[llvm.Value]llvm.Value{} // each phi, with its next value
	if b.loop != nil && !b.hasBarrier {
		for _, phi := range slices.DeleteFunc(b.loop.Header.Block.Phis(), func(phi llvm.Value) bool { return p.Shapes.Graph.IsCounter(b.loop, phi) }) {
			carried[phi] = phi.Incoming(b.loop.Latch().Block)
			b.isElementwise = b.isElementwise && isSum(phi, carried[phi])
		}
	}
	b.waits = [2]chains{longestChains(b, carried, 0), longestChains(b, carried, 1)}
	p.countLiveBytes(b, carried)
}

// isSum reports whether a loop only adds terms to a phi, none of which depends on it.
func isSum(phi, next llvm.Value) bool {
	for value := phi; value != next; {
		if value = value.OnlyUser(); value.IsNil() || value.Opcode() != llvm.Add {
			return false
		}
	}
	return phi != next
}

// longestChains follows several iterations, since only a chain that comes back to where it began holds up the next.
func longestChains(b *body, carried map[llvm.Value]llvm.Value, mode int) (longest chains) {
	const settling = 3
	ready, starts := map[llvm.Value]float64{}, map[llvm.Value]float64{}
	var ends []float64
	for range 1 + min(len(carried), 1)*(2*settling-1) {
		end := 0.0
		for _, op := range b.operations {
			at := starts[op.instruction]
			if op.instruction.Opcode() != llvm.Phi || b.loop == nil || op.instruction.Block() != b.loop.Header.Block {
				for _, operand := range op.operands {
					at = max(at, ready[operand])
				}
			}
			ready[op.instruction] = at + op.latency[mode]*op.share
			end = max(end, ready[op.instruction])
		}
		if ends == nil {
			longest.within = end
		}
		end = 0
		for phi, next := range carried {
			starts[phi], end = ready[next], max(end, ready[next])
		}
		ends = append(ends, end)
	}
	if len(carried) > 0 {
		longest.carried = (ends[2*settling-1] - ends[settling-1]) / settling
	}
	return longest
}

// countLiveBytes leaves out values from outside the body, which are as good in memory, and addresses, which are a base and an index.
func (p *profile) countLiveBytes(b *body, carried map[llvm.Value]llvm.Value) {
	live, bytes := map[llvm.Value]bool{}, int64(0)
	if b.loop != nil && p.Shapes.IsDivergent(b.loop) { // it keeps its mask, and for each exit a mask and what the lanes left with
		bytes = wordBytes
		for _, exit := range b.loop.Exits {
			bytes += wordBytes * int64(1+len(exit.Block.Phis()))
		}
	}
	use := func(value llvm.Value) {
		if !live[value] && p.bodyOf[value] == b && p.Shapes.Of(value).Varying && value.Type().Kind() != llvm.PointerKind {
			live[value], bytes = true, bytes+p.bytesOf(value)
		}
	}
	for _, next := range carried {
		use(next)
	}
	for i, op := range slices.Backward(b.operations) {
		if b.operations[i].liveBytes = bytes; live[op.instruction] {
			bytes -= p.bytesOf(op.instruction)
		}
		if _, ok := carried[op.instruction]; !ok {
			for _, operand := range op.operands {
				use(operand)
			}
		}
	}
}
