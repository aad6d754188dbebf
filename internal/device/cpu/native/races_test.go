package native

import (
	"go/build"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// x86 gives nearly every access the order that arm64 gives only when asked, and so does emulation on it.
// ThreadSanitizer goes by the orders in the source. It ignores fences, which here only keep a worker from oversleeping.
func TestChildrenAndPipesHaveNoDataRace(t *testing.T) {
	runtime, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	host := filepath.Join(t.TempDir(), "races")
	flags := []string{"-std=gnu11", "-D_GNU_SOURCE", "-O1", "-g", "-Wall", "-Wextra", "-Werror", "-Wno-tsan", "-fsanitize=thread", "-o", host, "testdata/races.c"}
	for _, command := range [][]string{
		slices.Concat([]string{"gcc"}, flags, runtime.CFiles, runtime.SFiles, []string{"-lm"}),
		{"timeout", "3m", host},
	} {
		if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%.8000s", command[0], err, output)
		}
	}
}
