package access

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/contract/program"
)

// recurrence is a load of what the iteration before has stored, as in a[i] += a[i-1].
type recurrence struct{ load, store llvm.Value }

// ForwardStores keeps in a register what one iteration stores and the next loads. The planner then sees the chain too.
func (m Memory) ForwardStores(b llvm.Builder, graph *flow.Graph) (needs program.BufferPromises, isChanged bool) {
	for _, loop := range graph.Loops {
		found := m.recurrencesIn(graph, loop)
		if len(found) == 0 {
			continue
		}
		needs |= m.leastPromises(func(fewer Memory) bool { return slices.Equal(fewer.recurrencesIn(graph, loop), found) })
		for _, r := range found {
			r.forward(b, loop)
		}
		isChanged = true
	}
	return needs, isChanged
}

// placesIn is nil unless a loop is one block, and touches memory only with at most maxPending plain loads and stores.
func (m Memory) placesIn(loop *flow.Loop) (places []Place) {
	if len(loop.Nodes) > 1 {
		return nil
	}
	for instruction := range loop.Header.Block.Instructions() {
		if !TouchesMemory(instruction) {
			continue
		}
		place, ok := m.PlaceOf(instruction)
		if !ok || !rewrite.IsPlain(instruction) || len(places) == maxPending {
			return nil
		}
		places = append(places, place)
	}
	return places
}

func (m Memory) recurrencesIn(graph *flow.Graph, loop *flow.Loop) (found []recurrence) {
	places := m.placesIn(loop)
	stores := slices.DeleteFunc(slices.Clone(places), func(p Place) bool { return !p.Writes })
	for _, store := range stores {
		step, ok := store.Origin.sureStepIn(m.Layout, graph, loop)
		if !ok || max(step, -step) < store.Size {
			continue
		}
		// Seen from the next iteration, the stored bytes lie one step back.
		earlier := store
		earlier.Offset -= step
		if slices.ContainsFunc(stores, func(other Place) bool {
			return other != store && (other.mayTouch(store) || other.mayTouch(earlier))
		}) {
			continue
		}
		for _, load := range places {
			if !load.Writes && load.Origin == earlier.Origin && load.Offset == earlier.Offset && load.Value().Type() == store.Value().Type() {
				found = append(found, recurrence{load.Instruction, store.Instruction})
			}
		}
	}
	return found
}

// forward leaves one load before the loop, whose first iteration is sure to run.
func (r recurrence) forward(b llvm.Builder, loop *flow.Loop) {
	body, before := loop.Header.Block, loop.Header.Parent.Block
	atStart := rewrite.Recomputer(b, func(value llvm.Value) llvm.Value {
		switch {
		case !value.IsInstruction() || value.Block() != body:
			return value
		case value.Opcode() == llvm.Phi:
			return value.Incoming(before)
		default:
			return llvm.Value{}
		}
	})
	b.Before(before.Terminator())
	b.Locate(r.load)
	first := atStart(r.load)
	b.Before(body.First())
	carried := b.Phi(r.load.Type())
	carried.AddIncoming(first, before)
	carried.AddIncoming(r.store.Operand(0), body)
	r.load.Replace(carried)
}
