package workgroup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/cpu/workgroup"
	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/contract/program"
)

// TestSIMD shows the report and the descriptor of each kernel of a file. The descriptor has the
// bytes of local variables, then those of private memory for the group and for each item.
// What the code computes is tested in the parent package.
func TestSIMD(t *testing.T) {
	golden.CheckModules(t, "testdata/*.ll", func(t *testing.T, _ string, module llvm.Module) string {
		kernels := slices.DeleteFunc(slices.Collect(module.Functions()), llvm.Value.IsDeclaration)
		reports, err := workgroup.SIMD(module, kernels, workgroup.Options{Model: model.AVX2, Runner: &pass.Runner{Passes: program.Passes{Verify: true}}, Buffers: program.UsualBuffers})
		golden.Must(t, err)
		golden.Must(t, module.Verify())
		var text strings.Builder
		for _, report := range reports {
			fmt.Fprintf(&text, "%+v\n", report)
			for global := range module.Globals() {
				if global.Name() == "kernel."+report.Kernel {
					fmt.Fprintf(&text, "  %s\n", global.String()[strings.LastIndex(global.String(), "{"):])
				}
			}
		}
		return text.String()
	})
}
