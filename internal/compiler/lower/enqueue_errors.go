package lower

import (
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

const enqueueFailure = -101 // CLK_ENQUEUE_FAILURE

// HideEnqueueErrors makes every failure of enqueue_kernel and enqueue_marker CLK_ENQUEUE_FAILURE.
// The library returns the detailed codes, which the specification keeps for programs built with -g.
func HideEnqueueErrors(module llvm.Module) {
	b := module.Context().NewBuilder()
	defer b.Dispose()
	for function := range module.Functions() {
		name := function.Name()
		if !function.IsDeclaration() || name != portable.EnqueueFunction && !strings.HasPrefix(name, "_Z14enqueue_marker") {
			continue
		}
		for _, call := range callsOf(function) {
			b.Before(call)
			failed := b.ICmp(llvm.NE, b.Insert(call.Clone()), b.Int32(0))
			call.Replace(b.Select(failed, b.Int32(enqueueFailure), b.Int32(0)))
		}
	}
}
