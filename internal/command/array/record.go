package array

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A record is the fields of a struct or union, in the order of their offsets but for alternatives.
// The fields of an anonymous member count as its own.
type record struct{ fields []field }

// A field is a part of an element.
type field struct {
	Element
	name   string
	offset uint64
	// An alternative is a member of a union after the first.
	inUnion, isAlternative bool
	isBigEndian            bool
}

func recordOf(name string, size uint64, fields []field) Element {
	return Element{Scalar: Scalar{Name: name, Size: size, record: &record{fields}}, Components: 1}
}

// IsRecord reports whether the type is a struct or a union.
func (s Scalar) IsRecord() bool { return s.record != nil }

// IsNumber reports whether an element is a single number.
func (e Element) IsNumber() bool {
	return len(e.Shape) == 0 && e.Components == 1 && !e.Scalar.IsRecord()
}

// parts returns how many elements an array has, components a vector, or fields a record, and each by its index.
func (e Element) parts() (count int, part func(index int) field) {
	inner, length := Element{Scalar: e.Scalar, Components: 1}, e.Components
	switch {
	case len(e.Shape) > 0:
		inner, length = Element{e.Scalar, e.Components, e.Shape[1:]}, e.Shape[0]
	case e.Scalar.IsRecord():
		return len(e.Scalar.record.fields), func(index int) field { return e.Scalar.record.fields[index] }
	}
	return int(length), func(index int) field { return field{Element: inner, offset: uint64(index) * inner.Size()} }
}

// numbers yields, in order, those of an element that are in no union.
func (e Element) numbers() iter.Seq[field] {
	return func(yield func(field) bool) { field{Element: e}.yieldNumbers(yield) }
}

func (f field) yieldNumbers(yield func(field) bool) bool {
	if f.IsNumber() {
		return yield(f)
	}
	count, partAt := f.parts()
	for i := range count {
		part := partAt(i)
		part.offset, part.isBigEndian = f.offset+part.offset, f.isBigEndian || part.isBigEndian
		if !part.inUnion && !part.yieldNumbers(yield) {
			return false
		}
	}
	return true
}

// IsHeldBy reports whether a record is as large as an element, and has each of its numbers in the
// same place. It may have others where the element has padding or a union.
func (e Element) IsHeldBy(record Scalar) bool {
	if record.Size != e.Size() {
		return false
	}
	next, stop := iter.Pull(Element{Scalar: record, Components: 1}.numbers())
	defer stop()
	for wanted := range e.numbers() {
		found, more := next()
		for more && found.offset < wanted.offset {
			found, more = next()
		}
		if !more || found.offset != wanted.offset || !found.Scalar.resembles(wanted.Scalar) {
			return false
		}
	}
	return true
}

// resembles lets only the signs of two numeric types differ.
func (s Scalar) resembles(other Scalar) bool {
	return s.Size == other.Size && (s.class == floating) == (other.class == floating)
}

// IsMadeOf reports whether a run of some numbers can stand for elements: they are bytes, or like all of its own.
func (e Element) IsMadeOf(number Scalar) bool {
	if !e.Scalar.IsRecord() || number.Size == 1 {
		return number.Size == 1 || e.Scalar.resembles(number)
	}
	return !slices.ContainsFunc(e.Scalar.record.fields, func(f field) bool { return !f.inUnion && !f.IsMadeOf(number) })
}

// Offsets says where the fields of a record lie, as " (id at 0, position at 16)". It is empty for a number.
func (s Scalar) Offsets() string {
	const maxFields = 16
	if !s.IsRecord() {
		return ""
	}
	var places []string
	for _, f := range s.record.fields {
		places = append(places, fmt.Sprintf("%s at %d", f.name, f.offset))
	}
	if len(places) > maxFields {
		places = append(slices.Clip(places[:maxFields]), "...")
	}
	return " (" + strings.Join(places, ", ") + ")"
}
