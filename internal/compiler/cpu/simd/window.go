package simd

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// These loads take a window of memory in whole vectors, and pick the lanes' scalars from it.

func (t transfer) inPattern(l *access.Lowering) []llvm.Value {
	table, element := t.values[t.Address].table, t.Scalars[0]
	steps := make([]llvm.Value, t.Lanes)
	for lane, place := range l.Places {
		steps[lane] = t.Int64(int64(place))
	}
	index := t.Freeze(table.index)
	lowest := t.Extract(index, slices.Index(l.Places, 0))
	holds := t.Not(t.any(t.where(t.ICmp(llvm.NE, index, t.Add(t.splat(lowest), llvm.ConstVector(steps))))))
	start, window := t.Advance(t.Index(table.element, table.base, lowest), t.Int64(element.Offset)), element.Vector(access.CeilPowerOfTwo(slices.Max(l.Places)+1))
	return t.either(rewrite.Likely(t.Builder, t.And(holds, t.isInOnePage(start, t.Layout.Size(window)))), func() []llvm.Value {
		return []llvm.Value{t.Shuffle(t.load(window, start), llvm.Value{}, l.Places)}
	}, l.Fallback)
}

// fromWindow starts the window at the lowest active lane.
func (t transfer) fromWindow(l *access.Lowering) []llvm.Value {
	table, words := t.values[t.Address].table, t.Context.Int(32).Vector(t.Lanes)
	index, _ := table.narrowIndex()
	index = t.Freeze(t.Cast(llvm.SExt, index, words))
	lowest := t.IntrinsicOn("llvm.vector.reduce.smin", t.Select(t.mask, index, t.splat(t.Int32(1<<31-1))))
	places := t.Sub(index, t.splat(lowest))
	start := t.Advance(t.Index(table.element, table.base, t.extend(lowest)), t.Int64(t.Scalars[0].Offset))
	fits := t.Not(t.any(t.where(t.ICmp(llvm.UGE, places, t.splat(t.Int32(2*int64(t.Lanes)))))))
	return t.either(t.And(fits, t.isInOnePage(start, 2*t.Model.RegisterBytes())), func() []llvm.Value {
		half := func(offset int64) llvm.Value { return t.Freeze(t.load(words, t.Advance(start, t.Int64(offset)))) }
		picked := t.Intrinsic(t.Model.PermuteIntrinsic, nil, half(0), places, half(t.Model.RegisterBytes()))
		return []llvm.Value{t.Cast(llvm.BitCast, picked, t.Scalars[0].Vector(t.Lanes))}
	}, l.Fallback)
}
