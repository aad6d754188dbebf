// Package checking describes the checks that the compiler puts into a kernel, and what they find.
package checking

// Level says what is checked.
type Level uint8

// The levels.
const (
	Off Level = iota
	// Bounds checks what each access may reach.
	Bounds
	// Full also finds races, reads of what nothing has written, and the misuse of barriers, events and reservations.
	Full
)

// TableSymbol names, in checked code, the C string with the JSON of its Table.
const TableSymbol = "check.table"

// Table gives the meaning of the numbers that checked code reports. The first site and the first object stand for none.
type Table struct {
	Sites   []Site
	Objects []Object
	// LooksUp is set if the code follows pointers whose objects only the runtime can find.
	LooksUp bool `json:",omitempty"`
}

// Deed is what the code does at a site.
type Deed string

// The deeds. Those from Decides to Stores use a value that nothing may have written.
const (
	Reads       Deed = "reads"
	Writes      Deed = "writes"
	Updates     Deed = "atomically updates"
	ReadsImage  Deed = "reads the image"
	WritesImage Deed = "writes the image"
	Samples     Deed = "samples"
	Decides     Deed = "branches on"
	Indexes     Deed = "computes an address from"
	Stores      Deed = "stores"
	Calls       Deed = "calls"
)

// Site is a place in a kernel or block at which something is checked.
type Site struct {
	Kernel string
	File   string `json:",omitempty"`
	Line   int    `json:",omitempty"`
	Deed   Deed
	// Bytes is the size of an access, or 0 if that is no constant. Alignment is what a vector needs.
	Bytes, Alignment int64 `json:",omitempty"`
	// Objects indexes those that the site is known to be about. Function is the built-in that it calls.
	Objects  []int  `json:",omitempty"`
	Function string `json:",omitempty"`
}

// Object is a variable or a parameter.
type Object struct {
	// Name is empty for a parameter of a kernel, whose index Parameter is, and for a value with no name.
	Name      string `json:",omitempty"`
	Parameter int    `json:",omitempty"`
	Kind      ObjectKind
}

// ObjectKind is how a finding introduces an object.
type ObjectKind string

// The kinds of object.
const (
	Argument        ObjectKind = "argument"
	PrivateVariable ObjectKind = "a private variable"
	LocalVariable   ObjectKind = "a local variable"
	ProgramVariable ObjectKind = "a program-scope variable"
	Constant        ObjectKind = "a constant"
	LocalBuffer     ObjectKind = "a local buffer"
)
