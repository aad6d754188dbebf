package tune_test

import (
	"testing"

	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/tune"
)

// What the code computes is tested in the parent package.
func TestTune(t *testing.T) {
	golden.CheckModules(t, "testdata/*.ll", func(t *testing.T, _ string, module llvm.Module) string {
		tune.JoinLogic(module)
		tune.CompareInWords(module)
		tune.WidenLoopMasks(module, 8)
		tune.KeepBlends(module)
		tune.ShareMajorities(module)
		tune.OrderSums(module)
		golden.Must(t, module.Verify())
		return module.Function("f").String()
	})
}
