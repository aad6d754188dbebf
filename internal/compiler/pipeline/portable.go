package pipeline

import "brood/internal/compiler/lower"

// Portable leads from Clang's IR to a portable module.
var Portable = []Pass{
	{"blocks", onModule(lower.Blocks)},
	{"enqueue-errors", hideEnqueueErrors},
	{"printf", onModule(lower.Printf)},
	{"division", onModule(lower.GuardDivision)},
}

func hideEnqueueErrors(unit *Unit) error {
	if !unit.DetailedErrors {
		lower.HideEnqueueErrors(unit.Module)
	}
	return nil
}
