package array

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// FromInt returns the bytes of a number, or an error if it does not fit in the type.
func (s Scalar) FromInt(number int64) ([]byte, error) {
	switch unused := 64 - 8*s.Size; {
	case number >= 0:
		return s.FromUint(uint64(number))
	case s.class == floating:
		return s.FromFloat(float64(number))
	case s.class == unsigned || number<<unused>>unused != number:
		return nil, s.misfit(number)
	}
	return s.encode(uint64(number)), nil
}

// FromUint is FromInt for a number without a sign.
func (s Scalar) FromUint(number uint64) ([]byte, error) {
	width := 8 * s.Size
	switch s.class {
	case floating:
		return s.FromFloat(float64(number))
	case signed:
		width--
	}
	if number>>width != 0 {
		return nil, s.misfit(number)
	}
	return s.encode(number), nil
}

// FromFloat rounds a number to a floating-point type. It fits in no other.
func (s Scalar) FromFloat(number float64) ([]byte, error) {
	if s.class != floating {
		return nil, fmt.Errorf("%s takes an integer, not the floating-point number %v", s.Name, number)
	}
	bits := math.Float64bits(number)
	switch s.Size {
	case 2:
		bits = uint64(float16.Fromfloat32(float32(number)))
	case 4:
		bits = uint64(math.Float32bits(float32(number)))
	}
	bytes := s.encode(bits)
	if math.IsInf(s.value(bytes), 0) && !math.IsInf(number, 0) {
		return nil, s.misfit(number)
	}
	return bytes, nil
}

func (s Scalar) misfit(number any) error { return fmt.Errorf("%v does not fit in %s", number, s.Name) }

func (s Scalar) encode(bits uint64) []byte {
	return binary.LittleEndian.AppendUint64(nil, bits)[:s.Size]
}

// parse appends the bytes of a number.
func (s Scalar) parse(bytes []byte, text string) ([]byte, error) {
	number, err := s.fromText(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a number that fits in %s", text, s.Name)
	}
	return append(bytes, number...), nil
}

func (s Scalar) fromText(text string) ([]byte, error) {
	width, base := int(8*s.Size), 10
	if strings.Contains(strings.ToLower(text), "0x") {
		base = 0 // follows the prefix; for other text it would take a leading zero for octal
	}
	switch s.class {
	case signed:
		value, err := strconv.ParseInt(text, base, width)
		return s.encode(uint64(value)), err
	case unsigned:
		value, err := strconv.ParseUint(text, base, width)
		return s.encode(value), err
	}
	value, err := strconv.ParseFloat(text, max(width, 32))
	if err != nil {
		return nil, err
	}
	return s.FromFloat(value)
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
	case s.Size == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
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
		return strconv.FormatFloat(s.value(bytes), 'g', -1, max(int(8*s.Size), 32))
	}
}
