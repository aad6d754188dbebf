package array

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Layout describes an array in C order. The components of vectors are its last axis.
type Layout struct {
	Scalar Scalar
	Shape  []uint64
	// Padded is set for vectors of three, whose fourth number means nothing.
	Padded bool
}

// Array is numbers in memory.
type Array struct {
	Layout
	Bytes []byte
}

// LayoutOf describes an array of elements.
func LayoutOf(element Element, shape ...uint64) Layout {
	shape = slices.Concat(shape, element.Shape)
	if element.Components > 1 {
		shape = append(shape, element.Stored())
	}
	return Layout{element.Scalar, shape, element.Components == 3}
}

// Size is in bytes. It is the largest uint64 if that would overflow.
func (l Layout) Size() uint64 {
	size := l.Scalar.Size
	for _, length := range l.Shape {
		var overflow uint64
		if overflow, size = bits.Mul64(size, length); overflow != 0 {
			return math.MaxUint64
		}
	}
	return size
}

// String looks like a C type, such as "float[480][640]".
func (l Layout) String() string {
	text := l.Scalar.Name
	for _, length := range l.Shape {
		text += fmt.Sprintf("[%d]", length)
	}
	return text
}

// Parse reads elements from numbers between commas.
func Parse(element Element, text string) (Array, error) {
	if element.Scalar.IsRecord() || len(element.Shape) > 0 {
		return parseInitializers(element, text)
	}
	numbers := strings.Split(text, ",")
	count := uint64(len(numbers))
	if count%element.Components != 0 {
		return Array{}, fmt.Errorf("%s%d takes %d numbers between commas, and there are %d",
			element.Scalar.Name, element.Components, element.Components, count)
	}
	parsed := Array{Layout: LayoutOf(element, count/element.Components)}
	for vector := range slices.Chunk(numbers, int(element.Components)) {
		for _, number := range vector {
			var err error
			if parsed.Bytes, err = element.Scalar.parse(parsed.Bytes, strings.TrimSpace(number)); err != nil {
				return Array{}, err
			}
		}
		padding := (element.Stored() - element.Components) * element.Scalar.Size
		parsed.Bytes = append(parsed.Bytes, make([]byte, padding)...)
	}
	return parsed, nil
}
