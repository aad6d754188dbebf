package spv

import (
	"cmp"
	"slices"
	"strconv"
)

// Enumeration gives names to numbers, which rise.
type Enumeration []enumerant

type enumerant struct {
	number uint32
	// results is 1 for an instruction with a result id, and 2 if a result type comes before that.
	results uint8
	name    string
}

func (e Enumeration) find(number uint32) enumerant {
	if i, found := slices.BinarySearchFunc(e, number, func(row enumerant, n uint32) int { return cmp.Compare(row.number, n) }); found {
		return e[i]
	}
	return enumerant{name: "#" + strconv.FormatUint(uint64(number), 10)}
}

// Name spells an unknown number in digits.
func (e Enumeration) Name(number uint32) string { return e.find(number).name }

// Number is the reverse of Name.
func (e Enumeration) Number(name string) (number uint32, isKnown bool) {
	if i := slices.IndexFunc(e, func(row enumerant) bool { return row.name == name }); i >= 0 {
		return e[i].number, true
	}
	return 0, false
}
