package access

import (
	"slices"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// JoinStores makes one store of those to the same place with which all ways to a node end. The lanes then need no mask for it.
func JoinStores(b llvm.Builder, layout llvm.Layout, graph *flow.Graph) {
	for _, node := range graph.Nodes {
		if len(node.Predecessors) < 2 || node.IsHeader() || slices.ContainsFunc(node.Predecessors, func(from *flow.Node) bool { return len(from.Successors) > 1 || from.Loop != node.Loop }) {
			continue
		}
		var effects [][]llvm.Value
		for _, from := range node.Predecessors {
			effects = append(effects, slices.DeleteFunc(slices.Collect(from.Block.Instructions()), func(value llvm.Value) bool { return !TouchesMemory(value) }))
		}
		var joined [][]llvm.Value
		for stores := takeLastStores(layout, effects); stores != nil; stores = takeLastStores(layout, effects) {
			joined = append(joined, stores)
		}
		start := node.Block.FirstAfterPhis()
		for _, stores := range slices.Backward(joined) {
			join(b, layout, stores, start)
		}
	}
}

// takeLastStores takes the last of the effects of each way, if all are stores to one place.
func takeLastStores(layout llvm.Layout, effects [][]llvm.Value) (stores []llvm.Value) {
	var place Origin
	var offset int64
	for i, list := range effects {
		if len(list) == 0 {
			return nil
		}
		store := list[len(list)-1]
		if store.Opcode() != llvm.Store || !rewrite.IsPlain(store) {
			return nil
		}
		its, itsOffset := splitAddress(layout, store.Operand(1), false)
		if i > 0 && (its != place || itsOffset != offset || store.Operand(0).Type() != stores[0].Operand(0).Type()) {
			return nil
		}
		stores, place, offset, effects[i] = append(stores, store), its, itsOffset, list[:len(list)-1]
	}
	return stores
}

func join(b llvm.Builder, layout llvm.Layout, stores []llvm.Value, before llvm.Value) {
	place, offset := splitAddress(layout, stores[0].Operand(1), false)
	b.Before(before.Block().First())
	value, alignment := b.Phi(stores[0].Operand(0).Type()), stores[0].Alignment()
	b.Before(before)
	b.Locate(stores[0])
	for _, store := range stores {
		value.AddIncoming(store.Operand(0), store.Block())
		alignment = min(alignment, store.Alignment())
		store.Erase()
	}
	b.Store(value, place.build(b, offset)).SetAlignment(alignment)
}

// build computes an address anew. What it is made from is used on all ways here, and so is there already.
func (o Origin) build(b llvm.Builder, offset int64) llvm.Value {
	address := o.base
	for _, t := range o.terms[:o.count] {
		address = b.Index(b.Context.Int(8).Array(int(max(t.scale, -t.scale))), address, t.signed(b))
	}
	return b.Advance(address, b.Int64(offset))
}

// signed is the term's integer in 64 bits, with the sign of its scale.
func (t term) signed(b llvm.Builder) llvm.Value {
	index := b.Resize(t.value, b.Context.Int(64), t.extension != llvm.ZExt)
	if t.scale < 0 {
		return b.Sub(b.Int64(0), index)
	}
	return index
}
