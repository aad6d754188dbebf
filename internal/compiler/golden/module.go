package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brood/internal/compiler/llvm"
)

// CheckModules parses each NAME.ll that a pattern matches, and expects the text that a function makes
// of it in NAME.golden.
func CheckModules(t *testing.T, pattern string, describe func(t *testing.T, path string, module llvm.Module) string) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(strings.TrimPrefix(path, "testdata/"), func(t *testing.T) {
			context := llvm.NewContext()
			defer context.Dispose()
			context.VerifyEachPass()
			input, err := os.ReadFile(path)
			Must(t, err)
			module, err := context.Parse(input)
			Must(t, err)

			Check(t, strings.TrimSuffix(path, ".ll")+".golden", describe(t, path, module))
		})
	}
}

// Must ends the test at an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
