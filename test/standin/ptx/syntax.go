// Package ptx parses PTX, NVIDIA's virtual assembly language, as LLVM prints it.
package ptx

import "strconv"

// Module is one file of PTX.
type Module struct {
	// Version is that of the ISA, times ten. Target is the number in sm_70.
	Version, Target int
	Variables       []*Variable
	Functions       []*Function
}

// Function is a kernel or a device function.
type Function struct {
	Name                string
	Entry               bool
	Results, Parameters []*Variable
	// Body is nil in a declaration.
	Body *Scope
	// MaxThreads, RequiredThreads and MaxRegisters are zero without their directives.
	MaxThreads, RequiredThreads [3]int
	MaxRegisters                int
}

// Scope is what a pair of braces holds.
type Scope struct {
	Variables []*Variable
	// Statements are of type *Instruction, *Label and *Scope.
	Statements []any
}

// Label names a place in the code, or a list of such places for an indexed branch.
type Label struct {
	Name    string
	Targets []Operand
}

// Variable is a register, a parameter, or memory.
type Variable struct {
	Name string
	// Space is the state space without its dot, such as "reg" or "shared".
	Space           string
	Type            Type
	Alignment, Size uint64
	// Registers is N in %r<N>, which declares %r0 and those after it.
	Registers int
	Extern    bool
	Initial   []Operand
}

// Instruction is one operation. In ld.global.b32 the opcode is "ld", and the rest are modifiers.
type Instruction struct {
	Line      int
	Guard     *Operand
	Opcode    string
	Modifiers []string
	Operands  []Operand
}

// OperandKind tells which fields of an Operand count.
type OperandKind uint8

// The kinds of operand.
const (
	// Name is a register, variable, label or function, plus Value.
	Name OperandKind = iota
	// Literal is an integer or the bits of a floating-point number, in Value.
	Literal
	// Address is [Name+Value], where the name may be empty.
	Address
	// List is Elements in braces or parentheses, or a pair joined by a bar.
	List
)

// Operand is an operand of an instruction, or an element of an initializer.
type Operand struct {
	Kind     OperandKind
	Name     string
	Value    uint64
	Elements []Operand
	Negated  bool
	// FloatBits is 32 or 64 for a floating-point literal.
	FloatBits int
	// Mask selects one byte of an address in an initializer, unless it is zero.
	Mask uint64
}

// Type is a fundamental type.
type Type struct {
	// Kind is 'b', 'u', 's' or 'f', or 'p' for a predicate.
	Kind byte
	Bits uint
}

// ParseType reads the name of a type, without its dot.
func ParseType(name string) (Type, bool) {
	switch name {
	case "pred":
		return Type{'p', 1}, true
	case "b8", "b16", "b32", "b64", "u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64", "f16", "f32", "f64":
		bits, _ := strconv.Atoi(name[1:])
		return Type{name[0], uint(bits)}, true
	}
	return Type{}, false
}

// Bytes is the size of a value in memory.
func (t Type) Bytes() uint64 { return uint64(t.Bits / 8) }
