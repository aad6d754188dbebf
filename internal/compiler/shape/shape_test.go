package shape_test

import (
	"testing"

	"brood/internal/compiler/flow"
	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/shape"
)

// TestShapes analyses each file's function f for 8 lanes. Its first parameter counts the lanes.
func TestShapes(t *testing.T) {
	golden.CheckModules(t, "testdata/*.ll", func(t *testing.T, _ string, module llvm.Module) string {
		function := module.Function("f")
		graph, err := flow.New(function)
		golden.Must(t, err)
		return shape.OfGang(graph, map[llvm.Value]shape.Shape{function.Parameter(0): {Stride: 1}}, 8).String()
	})
}
