package portable

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
)

// RecursionError is a cycle of calls that a kernel can reach.
type RecursionError struct{ PlacedError }

// recursionOf takes the call that closes the cycle.
func recursionOf(cycle []llvm.Value, call llvm.Value) RecursionError {
	var names []string
	for _, function := range cycle {
		names = append(names, SourceName(function))
	}
	return RecursionError{FaultAt(call, "OpenCL C does not allow recursion (%s) unless constant arguments soon end it: use a loop, or enqueue_kernel",
		strings.Join(append(slices.Compact(names), names[0]), " calls "))}
}

func (e RecursionError) Unwrap() error { return e.PlacedError }
