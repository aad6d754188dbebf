package machine

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"brood/test/standin/ptx"
)

func decodeArithmetic(d *decoder) action {
	switch {
	case slices.ContainsFunc(d.modifiers, func(m string) bool { return strings.HasPrefix(m, "f") }):
		return decodeFloat(d)
	case slices.Contains(d.modifiers, "cc"):
		return decodeCarry(d)
	}
	return decodeInteger(d)
}

func less(t ptx.Type, a, b uint64) bool {
	if t.Kind == 's' {
		return int64(extend(t, a)) < int64(extend(t, b))
	}
	return extend(t, a) < extend(t, b)
}

func extremum(t ptx.Type, least bool) func(a, b uint64) uint64 {
	return func(a, b uint64) uint64 {
		if less(t, a, b) == least {
			return a
		}
		return b
	}
}

func decodeInteger(d *decoder) action {
	t := d.takeType()
	switch opcode := d.syntax.Opcode; opcode {
	case "add", "sub":
		return d.binary(t, t, t, d.sum(t, opcode == "sub"))
	case "mul", "mul24":
		result, multiply := d.multiplier(t)
		return d.binary(result, t, t, multiply)
	case "mad", "mad24":
		result, multiply := d.multiplier(t)
		return d.ternary(result, t, t, result, func(a, b, c uint64) uint64 { return multiply(a, b) + c })
	case "div", "rem":
		return d.binary(t, t, t, divider(t, opcode == "rem"))
	case "min", "max":
		return d.binary(t, t, t, extremum(t, opcode == "min"))
	case "abs":
		return d.unary(t, t, func(a uint64) uint64 { return distance(t, a, 0) })
	case "sad":
		return d.ternary(t, t, t, t, func(a, b, c uint64) uint64 { return distance(t, a, b) + c })
	}
	return d.unary(t, t, func(a uint64) uint64 { return -a })
}

func decodeDotProduct(d *decoder) action {
	x, y := d.takeType(), d.takeType()
	return d.ternary(u32, x, y, u32, func(a, b, sum uint64) uint64 {
		for shift := 0; shift < 32; shift += 8 {
			sum += extend(ptx.Type{Kind: x.Kind, Bits: 8}, a>>shift) * extend(ptx.Type{Kind: y.Kind, Bits: 8}, b>>shift)
		}
		return sum
	})
}

func distance(t ptx.Type, a, b uint64) uint64 {
	if less(t, a, b) {
		return b - a
	}
	return a - b
}

func (d *decoder) sum(t ptx.Type, subtract bool) func(a, b uint64) uint64 {
	sum := func(a, b uint64) uint64 { return a + b }
	if subtract {
		sum = func(a, b uint64) uint64 { return a - b }
	}
	if t == (ptx.Type{Kind: 's', Bits: 32}) && d.has("sat") {
		return func(a, b uint64) uint64 {
			return uint64(min(max(int64(sum(extend(t, a), extend(t, b))), math.MinInt32), math.MaxInt32))
		}
	}
	return sum
}

func (d *decoder) multiplier(t ptx.Type) (result ptx.Type, multiply func(a, b uint64) uint64) {
	part := d.require("lo", "hi", "wide")
	factor, high := t, t.Bits
	if strings.HasSuffix(d.syntax.Opcode, "24") {
		factor.Bits, high = 24, 16
	}
	switch {
	case part == "lo" && factor == t:
		return t, func(a, b uint64) uint64 { return a * b }
	case part != "hi":
		if part == "wide" {
			t.Bits *= 2
		}
		return t, func(a, b uint64) uint64 { return extend(factor, a) * extend(factor, b) }
	case t.Bits < 64:
		return t, func(a, b uint64) uint64 { return extend(factor, a) * extend(factor, b) >> high }
	}
	return t, func(a, b uint64) uint64 {
		upper, _ := bits.Mul64(a, b)
		if t.Kind == 's' {
			upper -= a>>63*b + b>>63*a
		}
		return upper
	}
}

// divider gives all ones for a division by zero, whose result is unspecified.
func divider(t ptx.Type, remainder bool) func(a, b uint64) uint64 {
	return func(a, b uint64) uint64 {
		var quotient uint64
		switch a, b = extend(t, a), extend(t, b); {
		case b == 0:
			return math.MaxUint64
		case t.Kind == 's':
			quotient = uint64(int64(a) / int64(b))
		default:
			quotient = a / b
		}
		if remainder {
			return a - quotient*b
		}
		return quotient
	}
}

// decodeCarry knows the instructions that read or write the carry flag.
func decodeCarry(d *decoder) action {
	t, opcode := d.takeType(), d.syntax.Opcode
	reads, writes, subtract := strings.HasSuffix(opcode, "c"), d.has("cc"), strings.HasPrefix(opcode, "sub")
	first, last := func(a, _ uint64) uint64 { return a }, 2
	if strings.HasPrefix(opcode, "mad") {
		_, first = d.multiplier(t)
		last = 3
	}
	d.arity(last + 1)
	to, a, b, c := d.register(d.syntax.Operands[0], t), d.source(1, t), d.source(2, t), d.source(last, t)
	combine := bits.Add64
	if subtract {
		combine = bits.Sub64
	}
	t.Kind = 'u'
	return func(w *warp, active lanes) {
		for ; active != 0; active &= active - 1 {
			i := active.first()
			result, carry := combine(extend(t, first(w.read(a)[i], w.read(b)[i])), extend(t, w.read(c)[i]), w.carry[i]&truth(reads))
			if w.registers[to][i] = result; writes {
				w.carry[i] = carry | result>>t.Bits&1
			}
		}
	}
}
