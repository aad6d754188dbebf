package spirv

import (
	"fmt"

	"brood/internal/compiler/llvm"
)

// The limits, which docs/spirv.md lists.
const (
	// maxNesting is for types and for constants. It is SPIR-V's universal limit for structs.
	maxNesting = 255
	// maxTypeParts counts the members of a type and of those, and an array's element once.
	maxTypeParts = 1 << 16
	maxTypeBytes = 1 << 32
	// maxValueScalars is for what instructions take and give, and not for memory.
	maxValueScalars = 1 << 16
	maxVectorLength = 64
	maxNameBytes    = 1<<16 - 1

	// A few words can stand for many scalars, or for a constant that each function must compute again.
	baseBudget        = 1 << 20
	budgetForEachByte = 8
)

// fault is the panic that ends reading.
type fault string

func fail(format string, arguments ...any) { panic(fault(fmt.Sprintf(format, arguments...))) }

func require(holds bool, format string, arguments ...any) {
	if !holds {
		fail(format, arguments...)
	}
}

func (r *reader) catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case fault:
		*err = fmt.Errorf("%s: %s", r.place(), caught)
	default:
		panic(caught)
	}
}

func (r *reader) place() string {
	in, place := r.current, "the SPIR-V module"
	if in.Name == "" {
		return place
	}
	if place = fmt.Sprintf("Op%s at byte %d of %s", in.Name, 4*in.Offset, place); in.Result != 0 {
		place = fmt.Sprintf("%%%d = %s", in.Result, place)
	}
	if at := r.lines.at; at != (llvm.Location{}) {
		place = fmt.Sprintf("%s:%d: %s", at.File, at.Line, place)
	}
	return place
}

func (r *reader) spend(work int64) {
	r.budget -= work
	require(r.budget >= 0, "the module expands to over %d scalars and operations for each of its bytes: keep large values in memory", budgetForEachByte)
}
