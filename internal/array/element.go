// Package array holds arrays of OpenCL C's numeric types, and reads and writes them as text, as
// NumPy's .npy files and as PNG pictures.
package array

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Scalar is a numeric type.
type Scalar struct {
	// Name is OpenCL C's, and NumPy is the name of the same dtype.
	Name, NumPy string
	Size        uint64
	class       byte // NumPy's letter
}

const (
	signed   = 'i'
	unsigned = 'u'
	floating = 'f'
)

var scalars = []Scalar{
	{"char", "int8", 1, signed}, {"uchar", "uint8", 1, unsigned},
	{"short", "int16", 2, signed}, {"ushort", "uint16", 2, unsigned},
	{"int", "int32", 4, signed}, {"uint", "uint32", 4, unsigned},
	{"long", "int64", 8, signed}, {"ulong", "uint64", 8, unsigned},
	{"float", "float32", 4, floating}, {"double", "float64", 8, floating},
}

// Element is a scalar or vector type.
type Element struct {
	Scalar     Scalar
	Components uint64
}

// ElementNamed finds a type by its OpenCL C name, such as "uint", "float4" or "atomic_int".
func ElementNamed(name string) (Element, bool) {
	name = strings.TrimPrefix(name, "atomic_")
	for _, scalar := range scalars {
		switch suffix, found := strings.CutPrefix(name, scalar.Name); {
		case !found:
		case suffix == "":
			return Element{scalar, 1}, true
		case suffix == "2" || suffix == "3" || suffix == "4" || suffix == "8" || suffix == "16":
			components, _ := strconv.ParseUint(suffix, 10, 64)
			return Element{scalar, components}, true
		}
	}
	return Element{}, false
}

// Stored is how many scalars an element takes in memory, where three take the room of four.
func (e Element) Stored() uint64 {
	if e.Components == 3 {
		return 4
	}
	return e.Components
}

// Size is in bytes.
func (e Element) Size() uint64 { return e.Stored() * e.Scalar.Size }

// parse appends the bytes of a number.
func (s Scalar) parse(bytes []byte, text string) ([]byte, error) {
	bits, err := s.parseBits(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a number that fits in %s", text, s.Name)
	}
	return append(bytes, binary.LittleEndian.AppendUint64(nil, bits)[:s.Size]...), nil
}

func (s Scalar) parseBits(text string) (uint64, error) {
	width, base := int(8*s.Size), 10
	if strings.Contains(strings.ToLower(text), "0x") {
		base = 0 // follows the prefix; for other text it would take a leading zero for octal
	}
	switch s.class {
	case signed:
		value, err := strconv.ParseInt(text, base, width)
		return uint64(value), err
	case unsigned:
		return strconv.ParseUint(text, base, width)
	}
	value, err := strconv.ParseFloat(text, width)
	if width == 32 {
		return uint64(math.Float32bits(float32(value))), err
	}
	return math.Float64bits(value), err
}

// bits loads the scalar at the start of bytes, extending its sign if it has one.
func (s Scalar) bits(bytes []byte) uint64 {
	var word [8]byte
	copy(word[:], bytes[:s.Size])
	bits := binary.LittleEndian.Uint64(word[:])
	if unused := 64 - 8*s.Size; s.class == signed {
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits
}

func (s Scalar) value(bytes []byte) float64 {
	switch bits := s.bits(bytes); {
	case s.class == signed:
		return float64(int64(bits))
	case s.class == unsigned:
		return float64(bits)
	case s.Size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	default:
		return math.Float64frombits(bits)
	}
}

func (s Scalar) format(bytes []byte) string {
	switch s.class {
	case signed:
		return strconv.FormatInt(int64(s.bits(bytes)), 10)
	case unsigned:
		return strconv.FormatUint(s.bits(bytes), 10)
	default:
		return strconv.FormatFloat(s.value(bytes), 'g', -1, int(8*s.Size))
	}
}
