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

// measure finds what a body waits for, and what it keeps alive.
func (p *profile) measure(b *body) {
	var carried []llvm.Value
	if b.loop != nil && !b.hasBarrier {
		carried = slices.DeleteFunc(b.loop.Header.Block.Phis(), func(phi llvm.Value) bool { return p.Shapes.Graph.IsCounter(b.loop, phi) })
	}
	ready, spans := map[llvm.Value][2]chains{}, map[llvm.Value][2]int{}
	for i, op := range b.operations {
		var at [2]chains
		if slices.Contains(carried, op.instruction) {
			at = [2]chains{{carried: 1}, {carried: 1}}
			b.isElementwise = b.isElementwise && op.instruction.Type().Kind() == llvm.IntegerKind && op.instruction.Incoming(b.loop.Latch().Block).Opcode() == llvm.Add
		} else {
			for _, operand := range op.instruction.Operands() {
				for mode, before := range ready[operand] {
					at[mode] = chains{max(at[mode].within, before.within), max(at[mode].carried, before.carried)}
				}
				if span, isInside := spans[operand]; isInside { // a value from outside is as good in memory
					spans[operand] = [2]int{span[0], max(span[1], i)}
				}
			}
		}
		for mode := range at {
			if at[mode].within += op.latency[mode] * op.share; at[mode].carried > 0 {
				at[mode].carried += op.latency[mode] * op.share
			}
			b.waits[mode].within = max(b.waits[mode].within, at[mode].within)
		}
		ready[op.instruction], spans[op.instruction] = at, [2]int{i, i}
	}
	for _, phi := range carried {
		next := phi.Incoming(b.loop.Latch().Block)
		spans[next] = [2]int{spans[next][0], len(b.operations)}
		for mode := range b.waits {
			b.waits[mode].carried = max(b.waits[mode].carried, ready[next][mode].carried-1)
		}
	}
	changes, live := make([]int64, len(b.operations)+1), int64(0)
	for value, span := range spans {
		if p.Shapes.Of(value).Varying && value.Type().Kind() != llvm.PointerKind { // an address is a base and an index
			changes[span[0]] += p.bytesOf(value)
			changes[span[1]] -= p.bytesOf(value)
		}
	}
	if b.loop != nil && p.Shapes.IsDivergent(b.loop) { // it keeps its mask, and for each exit a mask and what the lanes left with
		live = 4
		for _, exit := range b.loop.Exits {
			live += 4 * int64(1+len(exit.Block.Phis()))
		}
	}
	for _, change := range changes {
		live += change
		b.liveBytes = max(b.liveBytes, live)
	}
}
