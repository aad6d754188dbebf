package simd_test

import (
	"strings"
	"testing"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/simd"
	"brood/internal/compiler/flow"
	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
)

// TestWiden widens each file's function f to 4 lanes. Its first parameter counts the lanes.
func TestWiden(t *testing.T) {
	golden.CheckModules(t, "testdata/*.ll", func(t *testing.T, path string, module llvm.Module) string {
		function := module.Function("f")
		analyse := func() *shape.Analysis {
			graph, err := flow.Normalize(function)
			golden.Must(t, err)
			return shape.OfGang(graph, map[llvm.Value]shape.Shape{function.Parameter(0): {Stride: 1}}, 4)
		}
		target := *model.AVX512
		if strings.HasSuffix(path, "weak_order.ll") {
			target.Order = model.Weak
		}
		gang := access.Gang{
			Model: &target, Runner: &pass.Runner{}, Shapes: analyse(), Lanes: 4,
			Memory: access.Memory{Layout: module.Layout(), ObjectOf: func(llvm.Value) access.Object { return access.Local }},
		}
		if strings.HasSuffix(path, "scalar_loop.ll") {
			b := module.Context().NewBuilder()
			defer b.Dispose()
			rewrite.Outline(b, gang.Shapes.Graph, gang.Shapes.Graph.Loops[0])
			gang.Shapes = analyse()
		}
		widened, err := simd.Widen(simd.Options{Gang: gang, CanReadStart: func(llvm.Value, int64, bool) bool { return false }, IsWorthSkipping: func([]*flow.Node) bool { return false }})
		if err != nil {
			return err.Error() + "\n"
		}
		golden.Must(t, widened.RunPasses("sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce", llvm.TargetMachine{}))
		golden.Must(t, module.Verify())
		return widened.String()
	})
}
