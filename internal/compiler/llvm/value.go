package llvm

// #include <llvm-c/Core.h>
import "C"

import "slices"

// Value is an IR value: a constant, a global, a parameter or an instruction.
type Value struct{ ref C.LLVMValueRef }

// IsNil reports whether v is null.
func (v Value) IsNil() bool { return v.ref == nil }

// Type returns the value's type.
func (v Value) Type() Type { return Type{C.LLVMTypeOf(v.ref)} }

// String prints the value as IR text.
func (v Value) String() string { return takeMessage(C.LLVMPrintValueToString(v.ref)) }

// Name returns the value's name, which may be empty.
func (v Value) Name() string {
	var size C.size_t
	data := C.LLVMGetValueName2(v.ref, &size)
	return C.GoStringN(data, C.int(size))
}

// SetName renames the value.
func (v Value) SetName(name string) {
	data, size := view(name)
	C.LLVMSetValueName2(v.ref, data, size)
}

// IsInstruction reports whether v is an instruction.
func (v Value) IsInstruction() bool { return C.LLVMIsAInstruction(v.ref) != nil }

// IsParameter reports whether v is a parameter of a function.
func (v Value) IsParameter() bool { return C.LLVMIsAArgument(v.ref) != nil }

// IsConstant reports whether v is a constant or a global.
func (v Value) IsConstant() bool { return C.LLVMIsConstant(v.ref) != 0 }

// IsGlobal reports whether v is a function or a global variable.
func (v Value) IsGlobal() bool { return C.LLVMIsAGlobalValue(v.ref) != nil }

// IsFunction reports whether v is a function.
func (v Value) IsFunction() bool { return C.LLVMIsAFunction(v.ref) != nil }

// IsConstantExpression reports whether v is an operation on constants.
func (v Value) IsConstantExpression() bool { return C.LLVMIsAConstantExpr(v.ref) != nil }

// IsUndefined reports whether v is undef or poison.
func (v Value) IsUndefined() bool { return C.LLVMIsUndef(v.ref) != 0 }

// Int returns the sign-extended value of a scalar integer constant of up to 64 bits.
func (v Value) Int() (value int64, ok bool) {
	if C.LLVMIsAConstantInt(v.ref) == nil || v.Type().Kind() != IntegerKind || v.Type().Bits() > 64 {
		return 0, false
	}
	return int64(C.LLVMConstIntGetSExtValue(v.ref)), true
}

// Real returns the value of a scalar floating-point constant, or the nearest float64.
func (v Value) Real() (value float64, ok bool) {
	if C.LLVMIsAConstantFP(v.ref) == nil || v.Type().Kind() == VectorKind {
		return 0, false
	}
	var isRounded C.LLVMBool
	return float64(C.LLVMConstRealGetDouble(v.ref, &isRounded)), true
}

// OperandCount counts the operands. A call's last is its callee.
func (v Value) OperandCount() int { return int(C.LLVMGetNumOperands(v.ref)) }

// Operand returns one operand.
func (v Value) Operand(index int) Value { return Value{C.LLVMGetOperand(v.ref, C.uint(index))} }

// Operands returns all operands.
func (v Value) Operands() []Value {
	operands := make([]Value, v.OperandCount())
	for i := range operands {
		operands[i] = v.Operand(i)
	}
	return operands
}

// SetOperand replaces one operand.
func (v Value) SetOperand(index int, operand Value) {
	C.LLVMSetOperand(v.ref, C.uint(index), operand.ref)
}

// HasUsers reports whether anything uses v.
func (v Value) HasUsers() bool { return C.LLVMGetFirstUse(v.ref) != nil }

// Users returns each user of v once.
func (v Value) Users() []Value {
	var users []Value
	seen := map[Value]bool{}
	for use := C.LLVMGetFirstUse(v.ref); use != nil; use = C.LLVMGetNextUse(use) {
		if user := (Value{C.LLVMGetUser(use)}); !seen[user] {
			seen[user] = true
			users = append(users, user)
		}
	}
	slices.Reverse(users) // LLVM keeps the newest first
	return users
}

// OnlyUser returns null unless the value is an operand exactly once.
func (v Value) OnlyUser() Value {
	use := C.LLVMGetFirstUse(v.ref)
	if use == nil || C.LLVMGetNextUse(use) != nil {
		return Value{}
	}
	return Value{C.LLVMGetUser(use)}
}

// ReplaceUses makes every user of v use another value.
func (v Value) ReplaceUses(with Value) { C.LLVMReplaceAllUsesWith(v.ref, with.ref) }

// Erase deletes an instruction, a function or a global variable that nothing uses.
func (v Value) Erase() {
	switch {
	case v.IsInstruction():
		C.LLVMInstructionEraseFromParent(v.ref)
	case v.IsFunction():
		C.LLVMDeleteFunction(v.ref)
	default:
		C.LLVMDeleteGlobal(v.ref)
	}
}

// Replace hands v's users to another value and erases v.
func (v Value) Replace(with Value) {
	v.ReplaceUses(with)
	v.Erase()
}

// Alignment is that of a global, an alloca or a memory access.
func (v Value) Alignment() int64 { return int64(C.LLVMGetAlignment(v.ref)) }

// SetAlignment sets what Alignment returns.
func (v Value) SetAlignment(bytes int64) { C.LLVMSetAlignment(v.ref, C.uint(bytes)) }

// Const returns an integer constant of type t.
func (t Type) Const(value int64) Value { return Value{C.LLVMConstInt(t.ref, C.ulonglong(value), 1)} }

// Zero returns the null value of t.
func (t Type) Zero() Value { return Value{C.LLVMConstNull(t.ref)} }

// AllOnes returns the integer or vector with every bit set.
func (t Type) AllOnes() Value { return Value{C.LLVMConstAllOnes(t.ref)} }

// Poison returns the poison value of t.
func (t Type) Poison() Value { return Value{C.LLVMGetPoison(t.ref)} }

// Undefined returns the undef value of t.
func (t Type) Undefined() Value { return Value{C.LLVMGetUndef(t.ref)} }

// ConstVector returns a vector of constants.
func ConstVector(elements []Value) Value { return Value{C.LLVMConstVector(valueRefs(elements))} }

// ConstStruct returns an unnamed, padded struct of constants.
func (c Context) ConstStruct(fields ...Value) Value {
	values, count := valueRefs(fields)
	return Value{C.LLVMConstStructInContext(c.ref, values, count, 0)}
}

// ConstString returns an array of text and a final zero.
func (c Context) ConstString(text string) Value {
	data, size := view(text)
	return Value{C.LLVMConstStringInContext2(c.ref, data, size, 0)}
}

// ConstArray returns an array of constants of type t.
func (t Type) ConstArray(elements []Value) Value {
	values, count := valueRefs(elements)
	return Value{C.LLVMConstArray2(t.ref, values, C.uint64_t(count))}
}
