// Package printf formats the operands of OpenCL C's printf.
package printf

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

const (
	// maxField bounds widths and precisions.
	maxField = 1 << 16
	// maxCallBytes bounds the text of one call, which is gathered before it is written.
	maxCallBytes = 4 << 20
)

// Strings finds the text of a string literal by its address.
type Strings func(address uint64) (text string, found bool)

// A directive is one conversion specification.
type directive struct {
	left, plus, space, alternate, zeros bool

	width int
	// precision is negative when there is none.
	precision int
	// elements is zero for a scalar.
	elements   int
	length     string
	conversion byte
}

var syntax = regexp.MustCompile(`^%([-+ #0]*)(\d*)(\.\d*)?(?:v(2|3|4|8|16))?(hh|hl|h|ll|l|z|t|j)?([diouxXfFeEgGaAcsp])`)

// Format is a parsed format string.
type Format struct {
	parts []part
}

// A part is text to copy, unless it is the text of a directive that has an argument.
type part struct {
	text      string
	directive *directive
}

// Parse accepts any format. What is not a valid directive is printed as it stands.
func Parse(format string) *Format {
	var parts []part
	for format != "" {
		if strings.HasPrefix(format, "%%") {
			parts, format = append(parts, part{text: "%"}), format[2:]
			continue
		}
		next := part{text: format}
		if match := syntax.FindStringSubmatch(format); match != nil {
			next = part{match[0], newDirective(match)}
		} else if end := strings.IndexByte(format[1:], '%'); end >= 0 {
			next.text = format[:1+end]
		}
		parts, format = append(parts, next), format[len(next.text):]
	}
	return &Format{parts}
}

func newDirective(match []string) *directive {
	flags := match[1]
	d := &directive{
		left:       strings.Contains(flags, "-"),
		plus:       strings.Contains(flags, "+"),
		space:      strings.Contains(flags, " "),
		alternate:  strings.Contains(flags, "#"),
		zeros:      strings.Contains(flags, "0"),
		width:      field(match[2]),
		precision:  -1,
		elements:   field(match[4]),
		length:     match[5],
		conversion: match[6][0],
	}
	if match[3] != "" {
		d.precision = field(match[3][1:])
	}
	return d
}

func field(digits string) int {
	value, _ := strconv.Atoi(digits) // gives zero for no digits, and the largest int for too many
	return min(value, maxField)
}

// Append formats one call. Each argument is the bytes of its value after the default promotions.
// A directive that has no argument, or one of an impossible size, is printed as it stands.
func (f *Format) Append(out []byte, arguments [][]byte, literals Strings) []byte {
	start := len(out)
	for _, p := range f.parts {
		var values [][]byte
		if p.directive != nil && len(arguments) > 0 {
			values, arguments = p.directive.split(arguments[0]), arguments[1:]
		}
		if values == nil {
			out = append(out, p.text...)
		}
		for i, value := range values {
			if i > 0 {
				out = append(out, ',')
			}
			out = p.directive.appendValue(out, value, literals)
			if len(out)-start > maxCallBytes {
				return fmt.Appendf(out[:start+maxCallBytes], "\n(cut at the limit of %d bytes for one printf)\n", maxCallBytes)
			}
		}
	}
	return out
}

// split cuts an argument into its elements, each of 1, 2, 4 or 8 bytes.
func (d *directive) split(argument []byte) [][]byte {
	count, stored := max(d.elements, 1), max(d.elements, 1)
	if count == 3 && len(argument)%3 != 0 {
		stored = 4
	}
	size := len(argument) / stored
	if size*stored != len(argument) || (size != 1 && size != 2 && size != 4 && size != 8) {
		return nil
	}
	values := make([][]byte, count)
	for i := range values {
		values[i] = argument[i*size:][:size]
	}
	return values
}

func (d *directive) appendValue(out, value []byte, literals Strings) []byte {
	var word [8]byte
	copy(word[:], value)
	bits := binary.LittleEndian.Uint64(word[:])
	switch d.conversion {
	case 'c':
		return d.pad(out, "", string(value[:1]), false)
	case 's':
		return d.pad(out, "", d.literal(bits, literals), false)
	case 'p':
		return d.pad(out, "0x", strconv.FormatUint(bits, 16), false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		return d.appendInteger(out, bits, len(value))
	default:
		return d.appendFloat(out, floatOf(bits, len(value)))
	}
}

func floatOf(bits uint64, size int) float64 {
	switch size {
	case 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	default:
		return math.Float64frombits(bits)
	}
}

func (d *directive) literal(address uint64, literals Strings) string {
	if address == 0 {
		return "(null)"
	}
	text, found := literals(address)
	if !found {
		return "(not a string literal)"
	}
	if d.precision >= 0 && d.precision < len(text) {
		return text[:d.precision]
	}
	return text
}

// pad fills the field. Zeros go between the prefix and the body.
func (d *directive) pad(out []byte, prefix, body string, zeros bool) []byte {
	missing := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.left:
		return append(out, prefix+body+strings.Repeat(" ", missing)...)
	case zeros:
		return append(out, prefix+strings.Repeat("0", missing)+body...)
	default:
		return append(out, strings.Repeat(" ", missing)+prefix+body...)
	}
}
