// Package gpucheck tests the script that runs a pack.
package gpucheck

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// newPack has the scripts of testdata in place of Brood and its tests.
func newPack(t *testing.T) (run string) {
	pack := t.TempDir()
	for _, command := range [][]string{
		{"cp", "run", pack},
		{"tar", "-C", "testdata", "-cJf", filepath.Join(pack, "brood.tar.xz"), "."},
	} {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
	}
	return filepath.Join(pack, "run")
}

func TestHangAndFailureHideNoOtherResult(t *testing.T) {
	t.Setenv("TEST_SECONDS", "1")
	output, err := exec.Command(newPack(t)).CombinedOutput()
	if err == nil {
		t.Error("the run passes")
	}
	for _, line := range []string{"FAILED  TestHangs\n", "FAILED  TestFails\nthe reason\n", "ok      TestPasses\n", "Tests: FAILED. Benchmark: passed."} {
		if !strings.Contains(string(output), line) {
			t.Errorf("%q is not in:\n%s", line, output)
		}
	}
}

func TestAnyProgramGetsThePackedPlatformAndCompiler(t *testing.T) {
	command := exec.Command(newPack(t), "--", "sh", "-c", `cat "$OCL_ICD_VENDORS/brood.icd"; "$BROOD_COMPILER" "a b"; exit 7`)
	output, _ := command.CombinedOutput()
	if code := command.ProcessState.ExitCode(); code != 7 || !strings.HasSuffix(string(output), "/build/libbrood.so\ncompiling a b\n") {
		t.Errorf("the program ends with %d, and prints:\n%s", code, output)
	}
}
