package simd

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// The lanes of an index that is computed from the id, as in scaling an image or a butterfly, are often
// close together. Two vector loads and a permutation then do the work of a gather, in a fifth of its time.

// deepestIndex bounds the search through the operands of an index.
const deepestIndex = 12

// mayFitWindow reports whether a gather is worth the test.
func (a access) mayFitWindow() bool {
	t := a.values[a.pointer].table
	if t == nil || !a.shapes.Of(a.pointer).Varying || !a.Model.PermutesTwoRegisters || a.Lanes != a.Model.Lanes || a.layout.Size(a.leaves[0].Type) != 4 || a.layout.Size(t.element) != 4 {
		return false
	}
	_, extension := t.narrowIndex()
	return extension == llvm.SExt && a.Storage(a.pointer) != Unknown && a.staysClose(a.pointer, map[llvm.Value]bool{}, deepestIndex)
}

// staysClose guesses that a value is not spread out by data, or by the length of a row.
func (a access) staysClose(value llvm.Value, seen map[llvm.Value]bool, depth int) bool {
	form := a.shapes.Of(value)
	if !form.Varying || seen[value] {
		return max(form.Stride, -form.Stride) <= 8
	}
	seen[value] = true
	if opcode := value.Opcode(); depth == 0 || opcode == llvm.Load || opcode == llvm.Mul || opcode == llvm.AtomicRMW {
		return false
	}
	for _, operand := range value.Operands() {
		if !a.staysClose(operand, seen, depth-1) {
			return false
		}
	}
	return true
}

// fromWindow loads through a window that starts at the lowest active lane, if all lie within it.
func (a access) fromWindow(otherwise func() []llvm.Value) []llvm.Value {
	t, windowScalars := a.values[a.pointer].table, 2*int64(a.Lanes)
	index, _ := t.narrowIndex()
	words := a.Context.Int(32).Vector(a.Lanes)
	index = a.Freeze(a.Cast(llvm.SExt, index, words))
	lowest := a.IntrinsicOn("llvm.vector.reduce.smin", a.Select(a.mask, index, a.splat(a.Int32(1<<31-1))))
	places := a.Sub(index, a.splat(lowest))
	start := a.Advance(a.Index(t.element, t.base, a.extend(lowest)), a.Int64(a.leaves[0].offset))
	fits := a.Not(a.any(a.where(a.ICmp(llvm.UGE, places, a.splat(a.Int32(windowScalars))))))
	return rewrite.If(a.Builder, a.And(fits, a.isInOnePage(start, 4*windowScalars)), func() []llvm.Value {
		half := func(offset int64) llvm.Value {
			loaded := a.Load(words, a.Advance(start, a.Int64(offset)))
			loaded.SetAlignment(a.alignment())
			return a.Freeze(loaded)
		}
		picked := a.Intrinsic("llvm.x86.avx512.vpermi2var.d.512", nil, half(0), places, half(2*windowScalars))
		return []llvm.Value{a.Cast(llvm.BitCast, picked, a.leaves[0].Vector(a.Lanes))}
	}, otherwise)
}

// isInOnePage tests that some bytes can be read if any of them can.
func (w *widener) isInOnePage(start llvm.Value, bytes int64) llvm.Value {
	pageBytes := w.Model.PageBytes
	within := w.And(w.Freeze(w.Cast(llvm.PtrToInt, start, w.Context.Int(64))), w.Int64(pageBytes-1))
	return w.ICmp(llvm.SLE, within, w.Int64(pageBytes-bytes))
}
