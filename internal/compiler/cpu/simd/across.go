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

// permute gives each lane the element that it names. LLVM has instructions for that only within a register, and else
// goes through memory. That is the cheaper way for more than two registers, as each result may come from any of them.
func (w *widener) permute(x, lane llvm.Value, form shape.Shape) wide {
	if form == shape.Uniform {
		return wide{scalar: w.ExtractElement(x, w.And(w.Freeze(w.scalar(lane)), w.Int32(int64(w.Lanes-1))))}
	}
	sources, half := w.Freeze(w.vector(lane)), w.Lanes/2
	if half*x.Type().Element().Bits() != 32*w.Model.Lanes {
		return wide{parts: []llvm.Value{w.pick(x, sources)}}
	}
	var fromHalf [2]llvm.Value
	halfOf := func(v llvm.Value, which int) llvm.Value {
		return w.Shuffle(v, v, indices(half, func(i int) int { return which*half + i }))
	}
	for which := range fromHalf {
		register := halfOf(x, which)
		fromHalf[which] = w.Shuffle(w.pick(register, halfOf(sources, 0)), w.pick(register, halfOf(sources, 1)), indices(w.Lanes, func(i int) int { return i }))
	}
	isLower := w.ICmp(llvm.EQ, w.And(sources, w.splat(w.Int32(int64(half)))), sources.Type().Zero())
	return wide{parts: []llvm.Value{w.Select(isLower, fromHalf[0], fromHalf[1])}}
}

// pick takes elements in the form that LLVM makes a shuffle of. The sources wrap around.
func (w *widener) pick(x, sources llvm.Value) llvm.Value {
	length, result := x.Type().Len(), x.Type().Poison()
	last := w.splat(w.Int32(int64(length - 1)))
	sources = w.And(sources, w.Shuffle(last, last, make([]int, length)))
	for i := range length {
		result = w.With(result, w.ExtractElement(x, w.Extract(sources, i)), i)
	}
	return result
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
