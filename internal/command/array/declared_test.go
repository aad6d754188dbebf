package array

import (
	"testing"

	"brood/internal/contract/program"
)

func TestUnsoundTypesAreUnknown(t *testing.T) {
	for name, last := range map[string]program.Type{
		"made of itself":    {Kind: program.Struct, Size: 4, Fields: []program.Field{{Name: "a", Type: 1}}},
		"field outside":     {Kind: program.Struct, Size: 4, Fields: []program.Field{{Name: "a", Offset: 1}}},
		"empty":             {Kind: program.Struct},
		"part of an int":    {Kind: program.Array, Size: 6, Fields: []program.Field{{}}},
		"array of nothing":  {Kind: program.Array, Size: 4},
		"number of no size": {Kind: program.Number, Name: "int", Size: 3},
		"of a later kind":   {Kind: "class", Size: 4},
	} {
		parameter := program.Parameter{TypeName: "T", Element: []program.Type{{Kind: program.Number, Name: "int", Size: 4}, last}}
		if element, isKnown := ElementOf(&parameter); isKnown {
			t.Errorf("%s: got %v", name, element)
		}
	}
}
