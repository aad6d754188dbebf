package machine

import (
	"math"
	"math/bits"

	"brood/test/standin/ptx"
)

var logic = map[string]func(a, b uint64) uint64{
	"and": func(a, b uint64) uint64 { return a & b },
	"or":  func(a, b uint64) uint64 { return a | b },
	"xor": func(a, b uint64) uint64 { return a ^ b },
}

func decodeBits(d *decoder) action {
	t := d.takeType()
	switch d.syntax.Opcode {
	case "not":
		return d.unary(t, t, func(a uint64) uint64 { return ^a })
	case "shl":
		return d.binary(t, t, u32, func(a, b uint64) uint64 { return a << uint32(b) })
	case "shr":
		if t.Kind == 's' {
			return d.binary(t, t, u32, func(a, b uint64) uint64 { return uint64(int64(extend(t, a)) >> uint32(b)) })
		}
		return d.binary(t, t, u32, func(a, b uint64) uint64 { return extend(t, a) >> uint32(b) })
	case "popc":
		return d.unary(u32, t, func(a uint64) uint64 { return uint64(bits.OnesCount64(extend(t, a))) })
	case "clz":
		return d.unary(u32, t, func(a uint64) uint64 { return uint64(int(t.Bits) - bits.Len64(extend(t, a))) })
	case "brev":
		return d.unary(t, t, func(a uint64) uint64 { return bits.Reverse64(a) >> (64 - t.Bits) })
	case "bfind":
		return d.unary(u32, t, findBit(t, d.has("shiftamt")))
	case "bfe":
		return d.ternary(t, t, u32, u32, func(a, b, c uint64) uint64 { return extractField(t, a, uint(b&0xff), uint(c&0xff)) })
	case "bfi":
		return d.insertField(t)
	case "prmt":
		return d.ternary(t, t, t, t, permute)
	case "shf":
		return d.funnelShift()
	case "lop3":
		return d.lookUpTable()
	case "bmsk", "szext":
		return d.maskOrExtend(t)
	}
	return d.binary(t, t, t, logic[d.syntax.Opcode])
}

func findBit(t ptx.Type, asShift bool) func(a uint64) uint64 {
	return func(a uint64) uint64 {
		if a = extend(t, a); less(t, a, 0) {
			a = ^a
		}
		position := bits.Len64(a) - 1
		if asShift && position >= 0 {
			position = int(t.Bits) - 1 - position
		}
		return uint64(position)
	}
}

func extractField(t ptx.Type, a uint64, position, length uint) uint64 {
	if length == 0 {
		return 0
	}
	field := extend(t, a) >> position
	if t.Kind == 's' {
		field = uint64(int64(extend(t, a)) >> position)
	}
	return extend(ptx.Type{Kind: t.Kind, Bits: min(length, 64)}, field)
}

func (d *decoder) insertField(t ptx.Type) action {
	d.arity(5)
	to, field, into := d.register(d.syntax.Operands[0], t), d.source(1, t), d.source(2, t)
	position, length := d.source(3, u32), d.source(4, u32)
	return func(w *warp, active lanes) {
		for ; active != 0; active &= active - 1 {
			i := active.first()
			shift := uint8(w.read(position)[i])
			mask := (uint64(1)<<uint8(w.read(length)[i]) - 1) << shift
			w.registers[to][i] = w.read(into)[i]&^mask | w.read(field)[i]<<shift&mask
		}
	}
}

func permute(a, b, selectors uint64) (result uint64) {
	both := b<<32 | a&math.MaxUint32
	for i := range 4 {
		selector := selectors >> (4 * i)
		chosen := byte(both >> (8 * (selector & 7)))
		if selector&8 != 0 {
			chosen = byte(int8(chosen) >> 7)
		}
		result |= uint64(chosen) << (8 * i)
	}
	return result
}

// takeAmount returns how an instruction limits a number of bits to 32.
func (d *decoder) takeAmount() func(uint64) uint {
	if d.require("clamp", "wrap") == "clamp" {
		return func(amount uint64) uint { return uint(min(uint32(amount), 32)) }
	}
	return func(amount uint64) uint { return uint(amount & 31) }
}

func (d *decoder) funnelShift() action {
	left, amount := d.require("l", "r") == "l", d.takeAmount()
	return d.ternary(u32, u32, u32, u32, func(a, b, c uint64) uint64 {
		both := b<<32 | a&math.MaxUint32
		if left {
			return both << amount(c) >> 32
		}
		return both >> amount(c)
	})
}

func (d *decoder) maskOrExtend(t ptx.Type) action {
	d.needs(76, 70)
	amount := d.takeAmount()
	if d.syntax.Opcode == "bmsk" {
		return d.binary(t, t, t, func(a, b uint64) uint64 { return (1<<amount(b) - 1) << amount(a) })
	}
	return d.binary(t, t, u32, func(a, b uint64) uint64 { return extractField(t, a, 0, amount(b)) })
}

func (d *decoder) lookUpTable() action {
	d.arity(5)
	table, short := d.syntax.Operands[4].Value, *d.syntax
	short.Operands = short.Operands[:4]
	withoutTable := *d
	withoutTable.syntax = &short
	return withoutTable.ternary(u32, u32, u32, u32, func(a, b, c uint64) (result uint64) {
		for row := range uint64(8) {
			result |= -(table >> row & 1) & (a ^ (row>>2&1 - 1)) & (b ^ (row>>1&1 - 1)) & (c ^ (row&1 - 1))
		}
		return result
	})
}
