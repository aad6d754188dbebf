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
		options := func() simd.Options {
			return simd.Options{Gang: access.Gang{
				Model: &target, Runner: &pass.Runner{}, Shapes: analyse(), Layout: module.Layout(), Lanes: 4,
				ObjectOf: func(llvm.Value) access.Object { return access.Local },
			}}
		}
		for o := options(); !simd.OutlineSerialLoop(o.Shapes, o).IsNil(); {
			o = options()
		}
		widened, err := simd.Widen(options())
		if err != nil {
			return err.Error() + "\n"
		}
		golden.Must(t, widened.RunPasses("sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce", llvm.TargetMachine{}))
		golden.Must(t, module.Verify())
		return widened.String()
	})
}
