package lower_test

import (
	"path/filepath"
	"testing"

	"brood/internal/compiler/arch"
	"brood/internal/compiler/golden"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/lower"
)

type pass func(module *llvm.Module, machine llvm.TargetMachine) error

func plain(run func(llvm.Module)) pass {
	return func(module *llvm.Module, _ llvm.TargetMachine) error {
		run(*module)
		return nil
	}
}

// passes has a row for each folder of testdata. The kernel is always named k.
var passes = map[string]pass{
	"blocks":           plain(lower.Blocks),
	"enqueue_errors":   plain(lower.HideEnqueueErrors),
	"printf":           plain(lower.Printf),
	"division":         plain(lower.GuardDivision),
	"relax_parameters": plain(lower.RelaxParameterAlignment),
	"relax_accesses":   plain(lower.RelaxAccessAlignment),
	"import_variables": plain(lower.ImportVariables),
	"export_variables": plain(func(module llvm.Module) { lower.ExportVariables(module) }),
	"marks":            plain(func(module llvm.Module) { lower.MarkKernels(module, "k", false) }),
	"marks_by_pointer": plain(func(module llvm.Module) { lower.MarkKernels(module, "k", true) }),
	"coerce":           func(module *llvm.Module, _ llvm.TargetMachine) error { return lower.CoerceCalls(*module) },
	"inline":           func(module *llvm.Module, machine llvm.TargetMachine) error { return lower.Inline(*module, machine) },
	"retarget": func(module *llvm.Module, machine llvm.TargetMachine) error {
		*module = lower.Retarget(*module, []llvm.Value{module.Function("k")}, arch.X86.Spaces, machine)
		return nil
	},
}

// TestPasses runs each testdata/PASS/NAME.ll through its pass, and expects NAME.golden.
func TestPasses(t *testing.T) {
	machine, err := arch.X86.NewMachine(nil)
	golden.Must(t, err)
	defer machine.Dispose()
	golden.CheckModules(t, "testdata/*/*.ll", func(t *testing.T, path string, module llvm.Module) string {
		golden.Must(t, passes[filepath.Base(filepath.Dir(path))](&module, machine))
		golden.Must(t, module.Verify())
		return module.String()
	})
}
