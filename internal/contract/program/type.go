package program

// TypeKind says how a type is made. The values are part of the portable module and of program binaries.
type TypeKind string

// The kinds of type.
const (
	// Number is a built-in scalar or vector. A bool, an enum or a pointer is the integer that it is stored as.
	Number TypeKind = "number"
	// Array has one field without a name, as many times as fit.
	Array  TypeKind = "array"
	Struct TypeKind = "struct"
	Union  TypeKind = "union"
)

// Type is the layout of some data. Types come in lists, in which each is made only of earlier ones.
type Type struct {
	Kind TypeKind
	// Name is a number's, such as "float4", or that of a struct or union if it has one.
	Name   string
	Size   uint64
	Fields []Field
}

// Field is a member of a type. Those that take no memory are left out.
type Field struct {
	// Name is empty for an anonymous struct or union.
	Name   string
	Offset uint64
	// Type is an index into the list.
	Type int
}
