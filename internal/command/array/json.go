package array

import (
	"encoding/json"
	"math"
	"strconv"
)

// MarshalJSON gives the numbers as lists within lists, by the shape, and records as objects. JSON has
// no infinities or NaN, so those are the strings "+Inf", "-Inf" and "NaN".
func (a Array) MarshalJSON() ([]byte, error) {
	return appendJSON(nil, Element{a.Scalar, 1, a.Shape}, a.Bytes), nil
}

func appendJSON(text []byte, element Element, bytes []byte) []byte {
	if element.IsNumber() {
		if value := element.Scalar.value(bytes); math.IsNaN(value) || math.IsInf(value, 0) {
			return strconv.AppendQuote(text, element.Scalar.format(bytes))
		}
		return append(text, element.Scalar.format(bytes)...)
	}
	brackets, isObject := "[]", len(element.Shape) == 0 && element.Scalar.IsRecord()
	if isObject {
		brackets = "{}"
	}
	text = append(text, brackets[0])
	count, partAt := element.parts()
	for i := range count {
		if i > 0 {
			text = append(text, ',')
		}
		part := partAt(i)
		if isObject {
			name, _ := json.Marshal(part.name) // any string can be
			text = append(append(text, name...), ':')
		}
		text = appendJSON(text, part.Element, bytes[part.offset:])
	}
	return append(text, brackets[1])
}
