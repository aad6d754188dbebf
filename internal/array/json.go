package array

import (
	"math"
	"slices"
	"strconv"
)

// MarshalJSON gives the numbers as lists within lists, by the shape. JSON has no infinities or NaN,
// so those are the strings "+Inf", "-Inf" and "NaN".
func (a Array) MarshalJSON() ([]byte, error) { return a.appendJSON(nil, a.Shape, a.Bytes), nil }

func (a Array) appendJSON(text []byte, shape []uint64, bytes []byte) []byte {
	if len(shape) == 0 {
		if value := a.Scalar.value(bytes); math.IsNaN(value) || math.IsInf(value, 0) {
			return strconv.AppendQuote(text, a.Scalar.format(bytes))
		}
		return append(text, a.Scalar.format(bytes)...)
	}
	separator := byte('[')
	for part := range slices.Chunk(bytes, len(bytes)/int(shape[0])) {
		text, separator = a.appendJSON(append(text, separator), shape[1:], part), ','
	}
	return append(text, ']')
}
