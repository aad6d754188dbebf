package portable

import (
	"fmt"
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
)

// RecursionError is a cycle of calls that a kernel can reach.
type RecursionError struct {
	functions []string
	// at is the place of the call that closes the cycle, if the module has lines.
	at llvm.Location
}

func recursionOf(cycle []llvm.Value, call llvm.Value) RecursionError {
	var names []string
	for _, function := range cycle {
		names = append(names, sourceName(function))
	}
	return RecursionError{append(slices.Compact(names), names[0]), call.Location()}
}

func (e RecursionError) Error() string {
	var place string
	if e.at.Line > 0 {
		place = fmt.Sprintf("%s:%d: ", e.at.File, e.at.Line)
	}
	return fmt.Sprintf("%sOpenCL C does not allow recursion (%s) unless constant arguments soon end it: use a loop, or enqueue_kernel",
		place, strings.Join(e.functions, " calls "))
}
