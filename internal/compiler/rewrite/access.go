package rewrite

import "brood/internal/compiler/llvm"

// Access is a load, a store or an atomic update.
type Access struct {
	// AddressAt is the index of Address among the operands.
	AddressAt int
	Address   llvm.Value
	// Value is what is loaded or stored, or the first operand of an update.
	Value llvm.Value
}

// AccessOf takes an instruction apart, if it is an access.
func AccessOf(instruction llvm.Value) (Access, bool) {
	switch instruction.Opcode() {
	case llvm.Load:
		return Access{0, instruction.Operand(0), instruction}, true
	case llvm.Store:
		return Access{1, instruction.Operand(1), instruction.Operand(0)}, true
	case llvm.AtomicRMW, llvm.AtomicCmpXchg:
		return Access{0, instruction.Operand(0), instruction.Operand(1)}, true
	default:
		return Access{}, false
	}
}

// IsUpdate reports whether an instruction both reads and writes, atomically.
func IsUpdate(instruction llvm.Value) bool {
	opcode := instruction.Opcode()
	return opcode == llvm.AtomicRMW || opcode == llvm.AtomicCmpXchg
}

// IsPlain reports whether an access is neither atomic nor volatile.
func IsPlain(access llvm.Value) bool { return !access.IsAtomic() && !access.IsVolatile() }

// ConstantStep takes apart a getelementptr whose indices are all constant.
func ConstantStep(layout llvm.Layout, address llvm.Value) (base llvm.Value, step int64, ok bool) {
	if address.Opcode() != llvm.GetElementPtr {
		return base, 0, false
	}
	t := address.SourceType()
	for i, operand := range address.Operands()[1:] {
		index, ok := operand.Int()
		if !ok {
			return base, 0, false
		}
		if i == 0 {
			step = index * layout.Size(t)
		} else {
			step, t = step+layout.Offset(t, int(index)), t.Member(int(index))
		}
	}
	return address.Operand(0), step, true
}
