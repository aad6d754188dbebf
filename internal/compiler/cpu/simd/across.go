package simd

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// The exchanges of a sub-group stay in registers. Their trees are those of builtin/library/cpu/combine.h.

type combiner func(a, b llvm.Value) llvm.Value

func (w *widener) exchange(exchange shape.Exchange, call llvm.Value, form shape.Shape) wide {
	x := w.Freeze(w.vector(call.Operand(0)))
	switch exchange.Kind {
	case shape.Ballot:
		return wide{scalar: w.Resize(w.bits(w.where(x)), call.Type(), false)}
	case shape.Shuffle:
		return w.permute(x, call.Operand(1), form)
	default:
	}
	identity, combine := w.vector(call.Operand(1)), w.combinerFor(exchange)
	x = w.Select(w.mask, x, identity)
	if exchange.Kind == shape.Reduction {
		x = w.totals(x, w.Freeze(w.vector(call.Operand(2))), combine)
	} else {
		x = w.prefixes(x, identity, combine)
	}
	if exchange.Kind == shape.ExclusiveScan {
		x = w.Shuffle(identity, x, indices(w.Lanes, func(lane int) int { return w.Lanes - 1 + lane }))
	}
	if form == shape.Uniform {
		return wide{scalar: w.Extract(x, 0)}
	}
	return wide{parts: []llvm.Value{x}}
}

// permute gives each lane the element that it names. LLVM makes a shuffle of this, once it sees constant lanes or has an instruction for any.
func (w *widener) permute(x, lane llvm.Value, form shape.Shape) wide {
	last := w.Int32(int64(w.Lanes - 1))
	if form == shape.Uniform {
		return wide{scalar: w.ExtractElement(x, w.And(w.Freeze(w.scalar(lane)), last))}
	}
	sources, result := w.And(w.Freeze(w.vector(lane)), w.splat(last)), x.Type().Poison()
	for i := range w.Lanes {
		result = w.With(result, w.ExtractElement(x, w.Extract(sources, i)), i)
	}
	return wide{parts: []llvm.Value{result}}
}

// totals gives each lane the combination of its cluster. The first steps join whole registers.
func (w *widener) totals(x, cluster llvm.Value, combine combiner) llvm.Value {
	for distance := w.Lanes / 2; distance > 0; distance /= 2 {
		lower := w.Shuffle(x, x, indices(w.Lanes, func(lane int) int { return lane &^ distance }))
		upper := w.Shuffle(x, x, indices(w.Lanes, func(lane int) int { return lane | distance }))
		x = w.Select(w.ICmp(llvm.UGT, cluster, w.splat(w.Int32(int64(distance)))), combine(lower, upper), x)
	}
	return x
}

// prefixes combines each lane with all before it. In each step, the upper half of every run of lanes takes
// in the last of the lower half, so that few steps cross a register.
func (w *widener) prefixes(x, identity llvm.Value, combine combiner) llvm.Value {
	for half := 1; half < w.Lanes; half *= 2 {
		x = combine(x, w.Shuffle(x, identity, indices(w.Lanes, func(lane int) int {
			if lane&half == 0 {
				return w.Lanes + lane
			}
			return lane&-half - 1
		})))
	}
	return x
}

var (
	integerOperations = map[string]llvm.Opcode{"add": llvm.Add, "mul": llvm.Mul, "and": llvm.And, "or": llvm.Or, "xor": llvm.Xor}
	realOperations    = map[string]llvm.Opcode{"add": llvm.FAdd, "mul": llvm.FMul}
	realOrders        = map[string]llvm.Predicate{"min": llvm.OLT, "max": llvm.OGT}
)

func (w *widener) combinerFor(exchange shape.Exchange) combiner {
	return func(a, b llvm.Value) llvm.Value {
		operations, isReal := integerOperations, a.Type().HasReals()
		if isReal {
			operations = realOperations
		}
		switch opcode, isPlain := operations[exchange.Operation]; {
		case isPlain:
			return w.Binary(opcode, a, b)
		case isReal:
			return w.Select(w.FCmp(realOrders[exchange.Operation], b, a), b, a)
		case strings.HasPrefix(exchange.Type, "u"):
			return w.IntrinsicOn("llvm.u"+exchange.Operation, a, b)
		default:
			return w.IntrinsicOn("llvm.s"+exchange.Operation, a, b)
		}
	}
}
