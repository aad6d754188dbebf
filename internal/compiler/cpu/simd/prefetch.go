package simd

import "brood/internal/compiler/llvm"

const prefetchIntrinsic = "llvm.prefetch"

// Prefetch asks for the line at an address, which need not be valid, in all caches.
func Prefetch(b llvm.Builder, address llvm.Value) {
	const forReading, nearest, data = 0, 3, 1
	b.Intrinsic(prefetchIntrinsic, []llvm.Type{address.Type()}, address, b.Int32(forReading), b.Int32(nearest), b.Int32(data))
}

// prefetch asks for each line of the lanes once, if they are near each other. Idle lanes do no harm.
func (w *widener) prefetch(call llvm.Value) {
	lineBytes := w.Model.LineBytes
	form := w.Shapes.Of(call.Operand(0))
	step := max(form.Stride, -form.Stride)
	if form.Varying || step > lineBytes {
		w.eachLane(call)
		return
	}
	for lane := int64(0); lane < int64(w.Lanes); lane += lineBytes / max(step, 1) {
		Prefetch(w.Builder, w.Advance(w.first(call.Operand(0)), w.Int64(lane*form.Stride)))
	}
}
