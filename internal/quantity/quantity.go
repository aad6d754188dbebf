// Package quantity reads and writes counts and sizes with the binary suffixes K, M, G and T.
package quantity

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const suffixes = "KMGT"

// Parse reads a whole number such as "100", "64K" or "2G". Each suffix is 1024 times the last.
func Parse(text string) (uint64, error) {
	digits, shift := text, 0
	for i, suffix := range suffixes {
		if rest, found := strings.CutSuffix(strings.ToUpper(text), string(suffix)); found {
			digits, shift = rest, 10*(i+1)
		}
	}
	number, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || number > math.MaxUint64>>shift {
		return 0, fmt.Errorf("%q is not a whole number such as 100, 64K or 2M", text)
	}
	return number << shift, nil
}

// Bytes writes a size for people, such as "1.5 MiB".
func Bytes(size uint64) string {
	if size < 1024 {
		return Counted(size, "byte")
	}
	value, unit := float64(size), "bytes"
	for _, suffix := range suffixes {
		if value >= 1024 {
			value, unit = value/1024, string(suffix)+"iB"
		}
	}
	return strconv.FormatFloat(math.Round(value*10)/10, 'f', -1, 64) + " " + unit
}

// Counted writes a count and its noun, such as "1 region" or "2 launches".
func Counted(count uint64, noun string) string {
	switch {
	case count == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "s"):
		return fmt.Sprintf("%d %ses", count, noun)
	default:
		return fmt.Sprintf("%d %ss", count, noun)
	}
}
