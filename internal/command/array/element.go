// Package array holds arrays of OpenCL C's numbers and structs, and reads and writes them as text, as
// NumPy's .npy files and as PNG pictures.
package array

import (
	"strconv"
	"strings"
)

// Scalar is a numeric type or, as in NumPy, a record.
type Scalar struct {
	// Name is OpenCL C's, and NumPy is the name of the same dtype.
	Name, NumPy string
	Size        uint64
	class       byte // NumPy's letter
	record      *record
}

const (
	signed   = 'i'
	unsigned = 'u'
	floating = 'f'
)

var scalars = []Scalar{
	{"char", "int8", 1, signed, nil}, {"uchar", "uint8", 1, unsigned, nil},
	{"short", "int16", 2, signed, nil}, {"ushort", "uint16", 2, unsigned, nil},
	{"int", "int32", 4, signed, nil}, {"uint", "uint32", 4, unsigned, nil},
	{"long", "int64", 8, signed, nil}, {"ulong", "uint64", 8, unsigned, nil},
	{"half", "float16", 2, floating, nil}, {"float", "float32", 4, floating, nil}, {"double", "float64", 8, floating, nil},
}

// Element is a scalar or vector type, or an array of one.
type Element struct {
	Scalar     Scalar
	Components uint64
	// Shape is empty unless the element is an array.
	Shape []uint64
}

// ElementNamed finds a type by its OpenCL C name, such as "uint", "float4" or "atomic_int".
func ElementNamed(name string) (Element, bool) {
	name = strings.TrimPrefix(name, "atomic_")
	for _, scalar := range scalars {
		switch suffix, found := strings.CutPrefix(name, scalar.Name); {
		case !found:
		case suffix == "":
			return Element{scalar, 1, nil}, true
		case suffix == "2" || suffix == "3" || suffix == "4" || suffix == "8" || suffix == "16":
			components, _ := strconv.ParseUint(suffix, 10, 64)
			return Element{scalar, components, nil}, true
		}
	}
	return Element{}, false
}

// DeclaredElement is the type of a parameter, or of what it points to, if that is a built-in one.
func DeclaredElement(typeName string) (Element, bool) {
	return ElementNamed(strings.TrimSpace(strings.TrimSuffix(typeName, "*")))
}

// Stored is how many scalars a vector takes in memory, where three take the room of four.
func (e Element) Stored() uint64 {
	if e.Components == 3 {
		return 4
	}
	return e.Components
}

// Size is in bytes.
func (e Element) Size() uint64 {
	return Layout{Scalar: Scalar{Size: e.Stored() * e.Scalar.Size}, Shape: e.Shape}.Size()
}

// String looks like a C type, such as "float4[2]".
func (e Element) String() string {
	if e.Components > 1 {
		e.Scalar.Name += strconv.FormatUint(e.Components, 10)
	}
	return Layout{Scalar: e.Scalar, Shape: e.Shape}.String()
}
