package simd

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

func (w *widener) maskType() llvm.Type { return w.Context.Int(1).Vector(w.Lanes) }

func (w *widener) bits(mask llvm.Value) llvm.Value {
	return w.Cast(llvm.BitCast, mask, w.Context.Int(mask.Type().Len()))
}

func (w *widener) any(mask llvm.Value) llvm.Value {
	return w.ICmp(llvm.NE, w.bits(mask), w.Context.Int(mask.Type().Len()).Zero())
}

func (w *widener) all(mask llvm.Value) llvm.Value {
	return w.ICmp(llvm.EQ, w.bits(mask), w.Context.Int(mask.Type().Len()).AllOnes())
}

// where narrows the mask by a condition. It is a select because idle lanes may hold poison.
func (w *widener) where(condition llvm.Value) llvm.Value {
	return w.Select(w.mask, condition, w.maskType().Zero())
}

func (w *widener) activeCount() llvm.Value {
	return w.Resize(w.IntrinsicOn("llvm.ctpop", w.bits(w.mask)), w.Context.Int(32), false)
}

// lastActiveLane is a valid lane even for an empty mask. LLVM may move an extraction out of the
// branch that guards it, and on x86 one whose index is poison can read far from the vector.
func (w *widener) lastActiveLane() llvm.Value {
	bits := w.Or(w.Freeze(w.bits(w.mask)), w.Context.Int(w.Lanes).Const(1))
	return w.Sub(bits.Type().Const(int64(w.Lanes-1)), w.IntrinsicOn("llvm.ctlz", bits, w.Context.Int(1).AllOnes()))
}

// sumBefore gives each lane the sum of a vector's active lanes before it.
func (w *widener) sumBefore(vector llvm.Value) llvm.Value {
	zero := vector.Type().Zero()
	own := w.Select(w.mask, w.Freeze(vector), zero)
	return w.Sub(w.prefixes(own, zero, w.Add), own)
}

// rank numbers the active lanes. It counts in bytes, of which one register holds more.
func (w *widener) rank() llvm.Value {
	word := w.Context.Int(32)
	full := func() []llvm.Value { return []llvm.Value{w.steps(word, 1)} }
	return rewrite.If(w.Builder, w.all(w.mask), full, func() []llvm.Value {
		return []llvm.Value{w.Cast(llvm.ZExt, w.sumBefore(w.splat(w.Context.Int(8).Const(1))), word.Vector(w.Lanes))}
	})[0]
}
