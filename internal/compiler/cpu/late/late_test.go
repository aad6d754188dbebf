package late_test

import (
	"testing"

	"brood/internal/compiler/cpu/late"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
)

// What the code computes is tested in the parent package.
func TestTune(t *testing.T) {
	golden.CheckModules(t, "testdata/*.ll", func(t *testing.T, _ string, module llvm.Module) string {
		late.JoinLogic(module)
		late.WidenLoopMasks(module, 8)
		late.KeepBlends(module)
		late.StoreWithoutBranches(module, model.AVX2)
		late.OrderSums(module, model.AVX2)
		late.SinkShuffles(module, model.AVX2)
		late.AlignSpills(module, model.AVX2)
		golden.Must(t, module.Verify())
		return module.Function("f").String()
	})
}
