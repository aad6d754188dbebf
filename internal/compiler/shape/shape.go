// Package shape finds how each value of a function varies over work-items that run it together,
// and where their paths through it part and meet.
package shape

import "fmt"

// Shape says how a value differs from lane to lane. The zero shape is that of a uniform value.
type Shape struct {
	// Varying is set when nothing is known. The other fields are then zero.
	Varying bool
	// Stride is what each lane adds to the lane before it: bytes for a pointer.
	Stride int64
	// Wraps is set when an integer of under 64 bits may keep its stride only by wrapping round,
	// so that extending it may not keep the stride.
	Wraps bool
	// Speculated is set when the stride is only likely, and has to be tested at run time.
	Speculated bool
}

// The shapes without a stride.
var (
	Uniform = Shape{}
	Varying = Shape{Varying: true}
)

// IsStrided reports whether the value is certain to follow its stride, which may be zero.
func (s Shape) IsStrided() bool { return !s.Varying && !s.Speculated }

// join returns the shape of a value that has either of two shapes, the same one in all lanes.
func (s Shape) join(other Shape) Shape {
	if s.Stride != other.Stride {
		return Varying
	}
	return combine(s.Stride, s, other)
}

// combine gives a new stride the doubts of the shapes from which it was computed.
func combine(stride int64, from ...Shape) Shape {
	result := Shape{Stride: stride}
	for _, s := range from {
		if s.Varying {
			return Varying
		}
		result.Wraps = result.Wraps || s.Wraps
		result.Speculated = result.Speculated || s.Speculated
	}
	return result
}

func (s Shape) String() string {
	switch s {
	case Uniform:
		return "uniform"
	case Varying:
		return "varying"
	}
	text := fmt.Sprint("stride ", s.Stride)
	if s.Wraps {
		text += ", wraps"
	}
	if s.Speculated {
		text += ", speculated"
	}
	return text
}
