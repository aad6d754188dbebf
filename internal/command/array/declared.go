package array

import (
	"cmp"
	"slices"

	"brood/internal/contract/program"
)

// ElementOf is the type of a parameter, of what it points to or of its packets, if that is known.
func ElementOf(parameter *program.Parameter) (Element, bool) {
	if element, isBuiltIn := DeclaredElement(parameter.TypeName); isBuiltIn || len(parameter.Element) == 0 {
		return element, isBuiltIn
	}
	var elements []Element
	for _, t := range parameter.Element {
		element, isSound := convertType(t, elements)
		if !isSound {
			return Element{}, false
		}
		elements = append(elements, element)
	}
	return elements[len(elements)-1], true
}

// convertType trusts nothing, since a type may come from a program binary.
func convertType(t program.Type, earlier []Element) (element Element, isSound bool) {
	var fields []field
	for i, declared := range t.Fields {
		if declared.Type < 0 || declared.Type >= len(earlier) {
			return Element{}, false
		}
		member := field{Element: earlier[declared.Type], name: declared.Name, offset: declared.Offset}
		if member.offset > t.Size || member.Size() > t.Size-member.offset {
			return Element{}, false
		}
		member.inUnion, member.isAlternative = t.Kind == program.Union, t.Kind == program.Union && i > 0
		if t.Kind == program.Array {
			member.Shape = slices.Concat([]uint64{t.Size / member.Size()}, member.Shape)
			return member.Element, member.Size() == t.Size
		}
		fields = append(fields, member.named()...)
	}
	switch t.Kind {
	case program.Number:
		if element, isSound = ElementNamed(t.Name); !isSound { // such as an integer of 128 bits
			element = bytesElement(t.Size)
		}
	case program.Struct, program.Union:
		element = recordOf(cmp.Or(t.Name, string(t.Kind)), t.Size, fields)
	}
	return element, t.Size > 0 && element.Size() == t.Size
}

func bytesElement(count uint64) Element {
	element, _ := ElementNamed("uchar")
	element.Shape = []uint64{count}
	return element
}

// named returns the field itself or, if it is an anonymous struct or union, those within it.
func (f field) named() []field {
	if f.name != "" || !f.Scalar.IsRecord() {
		return []field{f}
	}
	within := slices.Clone(f.Scalar.record.fields)
	for i := range within {
		inner := &within[i]
		inner.offset, inner.inUnion, inner.isAlternative = f.offset+inner.offset, f.inUnion || inner.inUnion, f.isAlternative || inner.isAlternative
	}
	return within
}
