package x86_test

import (
	"testing"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/x86"
	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
)

// What the code computes is tested in the parent package.
func TestTune(t *testing.T) {
	golden.CheckModules(t, "testdata/*.ll", func(t *testing.T, _ string, module llvm.Module) string {
		x86.JoinLogic(module)
		x86.WidenLoopMasks(module, 8)
		x86.KeepBlends(module)
		x86.StoreWithoutBranches(module, model.AVX2)
		x86.OrderSums(module, model.AVX2)
		golden.Must(t, module.Verify())
		return module.Function("f").String()
	})
}
