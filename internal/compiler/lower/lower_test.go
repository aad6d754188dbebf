package lower_test

import (
	"os"
	"path/filepath"
	"strings"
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
	check(t, err)
	defer machine.Dispose()
	paths, err := filepath.Glob("testdata/*/*.ll")
	check(t, err)
	for _, path := range paths {
		t.Run(strings.TrimPrefix(path, "testdata/"), func(t *testing.T) {
			context := llvm.NewContext()
			defer context.Dispose()
			input, err := os.ReadFile(path)
			check(t, err)
			module, err := context.Parse(input)
			check(t, err)
			check(t, passes[filepath.Base(filepath.Dir(path))](&module, machine))
			check(t, module.Verify())
			golden.Check(t, strings.TrimSuffix(path, ".ll")+".golden", module.String())
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
