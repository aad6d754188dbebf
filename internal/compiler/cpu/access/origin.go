package access

import "brood/internal/compiler/llvm"

// Origin is an address but for a constant. Addresses with equal origins lie a known distance apart.
type Origin struct {
	base llvm.Value
	// terms are added to the base. Those after the first count are zero.
	terms [4]term
	count int
	// mayWrap is set when the sum gives only the low 32 bits of the address.
	mayWrap bool
}

// term is a multiple of an integer that has been extended to 64 bits, if it had fewer.
type term struct {
	value     llvm.Value
	extension llvm.Opcode
	scale     int64
}

// maxSumDepth bounds the search through an index, whose operands may be shared many times over.
const maxSumDepth = 6

// maxWrappingOffset bounds offsets and steps, so that the distance of two offsets and a step fits a signed word.
const maxWrappingOffset = 1 << 29

// splitAddress takes the constants out of an address. Within a small object only the low 32 bits of a distance
// count, so an index of that many may wrap.
func splitAddress(layout llvm.Layout, pointer llvm.Value, isInSmallObject bool) (from Origin, offset int64) {
	s := addressSum{Origin: Origin{base: pointer, mayWrap: isInSmallObject}}
	for ; s.base.Opcode() == llvm.GetElementPtr && s.base.OperandCount() == 2; s.base = s.base.Operand(0) {
		index := s.base.Operand(1)
		if index.Type().Kind() != llvm.IntegerKind || index.Type().Bits() != 64 {
			break
		}
		s.add(term{value: index, scale: layout.Size(s.base.SourceType())}, maxSumDepth)
	}
	if s.count > len(s.terms) || s.mayWrap && (s.offset <= -maxWrappingOffset || s.offset >= maxWrappingOffset) {
		return Origin{base: pointer}, 0
	}
	return s.Origin, s.offset
}

type addressSum struct {
	Origin
	offset int64
}

func (s *addressSum) add(t term, depth int) {
	constant, isConstant := t.value.Int()
	if isConstant && (t.extension != llvm.ZExt || constant >= 0 || s.isFreeToWrap(t)) {
		s.offset += constant * t.scale
		return
	}
	if parts := s.partsOf(t); parts != nil && depth > 0 {
		for _, part := range parts {
			s.add(part, depth-1)
		}
		return
	}
	if s.count < len(s.terms) {
		s.terms[s.count] = t
	}
	s.count++
}

func (o Origin) isFreeToWrap(t term) bool { return o.mayWrap && t.value.Type().Bits() >= 32 }

// partsOf returns the terms of which a term is the sum, or nil. An operation that may wrap before it is
// extended stays whole, if that matters.
func (o Origin) partsOf(t term) []term {
	operand := func(index int, factor int64) term { return term{t.value.Operand(index), t.extension, t.scale * factor} }
	isExact := func() bool {
		return t.extension == llvm.NotInstruction || t.extension == llvm.SExt && t.value.HasNoSignedWrap() || o.isFreeToWrap(t)
	}
	switch opcode := t.value.Opcode(); opcode {
	case llvm.SExt, llvm.ZExt:
		if opcode == llvm.ZExt && t.value.IsNonNegative() || o.isFreeToWrap(operand(0, 1)) {
			opcode = llvm.SExt
		}
		if t.extension == llvm.NotInstruction {
			return []term{{t.value.Operand(0), opcode, t.scale}}
		}
	case llvm.Or:
		if t.value.IsDisjoint() {
			return []term{operand(0, 1), operand(1, 1)}
		}
	case llvm.Add:
		if isExact() {
			return []term{operand(0, 1), operand(1, 1)}
		}
	case llvm.Sub:
		if isExact() {
			return []term{operand(0, 1), operand(1, -1)}
		}
	case llvm.Mul:
		if factor, ok := t.value.Operand(1).Int(); ok && isExact() {
			return []term{operand(0, factor)}
		}
	case llvm.Shl:
		if bits, ok := t.value.Operand(1).Int(); ok && bits >= 0 && bits < 32 && isExact() {
			return []term{operand(0, 1<<bits)}
		}
	default:
	}
	return nil
}
