package pipeline

import (
	"brood/internal/compiler/lower"
	"brood/internal/compiler/mark"
)

// Portable leads from Clang's IR to a portable module.
var Portable = []Pass{
	{"loose-lines", onModule(lower.LoosenLines)},
	{"blocks", onModule(lower.Blocks)},
	{"enqueue-errors", hideEnqueueErrors},
	{"uniform-children", requireUniformChildren},
	{"printf", onModule(lower.Printf)},
	{"division", onModule(lower.GuardDivision)},
	{"options", markOptions},
}

func markOptions(unit *Unit) error {
	if unit.FlushDenormals {
		lower.MarkFunctions(unit.Module, mark.FlushesDenormals)
	}
	if unit.Unoptimised {
		lower.MarkFunctions(unit.Module, mark.Unoptimised)
	}
	return nil
}

func requireUniformChildren(unit *Unit) error {
	if unit.UniformGroups {
		lower.RequireUniformChildren(unit.Module)
	}
	return nil
}

func hideEnqueueErrors(unit *Unit) error {
	if !unit.DetailedErrors {
		lower.HideEnqueueErrors(unit.Module)
	}
	return nil
}
