package printf

import (
	"math"
	"strconv"
	"strings"
)

const defaultPrecision = 6

func (d *directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.plus:
		return "+"
	case d.space:
		return " "
	default:
		return ""
	}
}

// inCase puts text in the case of the conversion's letter.
func (d *directive) inCase(text string) string {
	if d.conversion < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

// integerBytes is how much of an argument of the given size the directive prints.
func (d *directive) integerBytes(size int) int {
	switch {
	case d.elements > 0:
		return size
	case d.length == "hh":
		return 1
	case d.length == "h":
		return min(size, 2)
	case d.length == "" || d.length == "hl":
		return min(size, 4)
	default:
		return size
	}
}

func (d *directive) appendInteger(out []byte, bits uint64, size int) []byte {
	unused := 64 - 8*d.integerBytes(size)
	magnitude, base, prefix := bits<<unused>>unused, 10, ""
	switch d.conversion {
	case 'd', 'i':
		signed := int64(bits<<unused) >> unused
		if prefix = d.sign(signed < 0); signed < 0 {
			magnitude = -uint64(signed)
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; d.alternate && magnitude != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(magnitude, base)
	if magnitude == 0 && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if base == 8 && d.alternate && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.pad(out, d.inCase(prefix), d.inCase(digits), d.zeros && d.precision < 0)
}

func (d *directive) appendFloat(out []byte, value float64) []byte {
	if math.IsNaN(value) { // the sign of a NaN says only which instruction made it
		return d.pad(out, d.sign(false), d.inCase("nan"), false)
	}
	prefix, magnitude := d.sign(math.Signbit(value)), math.Abs(value)
	if math.IsInf(value, 0) {
		return d.pad(out, prefix, d.inCase("inf"), false)
	}
	precision := d.precision
	if precision < 0 {
		precision = defaultPrecision
	}
	var digits, exponent string
	switch d.conversion {
	case 'f', 'F':
		digits = strconv.FormatFloat(magnitude, 'f', precision, 64)
	case 'e', 'E':
		digits, exponent = scientific(magnitude, precision)
	case 'g', 'G':
		digits, exponent = general(magnitude, max(precision, 1), d.alternate)
	default:
		prefix += "0x"
		digits, exponent = hexadecimal(magnitude, d.precision)
	}
	if d.alternate && !strings.Contains(digits, ".") {
		digits += "."
	}
	return d.pad(out, d.inCase(prefix), d.inCase(digits+exponent), d.zeros)
}

func scientific(magnitude float64, precision int) (digits, exponent string) {
	digits, power, _ := strings.Cut(strconv.FormatFloat(magnitude, 'e', precision, 64), "e")
	return digits, "e" + power
}

func general(magnitude float64, precision int, keepZeros bool) (digits, exponent string) {
	digits, exponent = scientific(magnitude, precision-1)
	if power, _ := strconv.Atoi(exponent[1:]); power >= -4 && power < precision {
		digits, exponent = strconv.FormatFloat(magnitude, 'f', precision-1-power, 64), ""
	}
	if !keepZeros && strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits, exponent
}

func hexadecimal(magnitude float64, precision int) (digits, exponent string) {
	digits, power, _ := strings.Cut(strconv.FormatFloat(magnitude, 'x', precision, 64)[len("0x"):], "p")
	// Go gives the exponent two digits at least, and C one.
	return digits, "p" + power[:1] + strings.TrimPrefix(power[1:], "0")
}
