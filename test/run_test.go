// Package test runs real OpenCL programs against what `make` built, each in a process of its own
// and through the system's ICD loader.
package test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience ends a host that hangs. It is far above what any needs.
const patience = 3 * time.Minute

func product(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "build", name))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		t.Fatalf("run make first: %v", err)
	}
	return path
}

// newCommand makes a command that runs in testdata, with Brood as its only platform and with empty caches.
func newCommand(t *testing.T, name string, arguments ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience+*soakLength)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, name, arguments...)
	command.Dir, command.WaitDelay = "testdata", 10*time.Second
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "BROOD_") || strings.HasPrefix(entry, "PYOPENCL_") || strings.HasPrefix(entry, "OCL_ICD_")
	})
	command.Env = append(command.Env, "OCL_ICD_VENDORS="+filepath.Dir(product(t, "brood.icd"))+"/", "XDG_CACHE_HOME="+t.TempDir(),
		"BROOD_CUDA_DRIVER=none") // so that results do not depend on the machine's GPUs
	return command
}

// run fails the test unless a new command succeeds and leaves standard error empty.
func run(t *testing.T, name string, arguments ...string) string {
	t.Helper()
	command := newCommand(t, name, arguments...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s%s", filepath.Base(name), err, &stdout, &stderr)
	}
	return stdout.String()
}

func buildHost(t *testing.T, source string, options ...string) string {
	t.Helper()
	return buildHostWith(t, "cc", source, options...)
}

func buildHostWith(t *testing.T, compiler, source string, options ...string) string {
	t.Helper()
	host := filepath.Join(t.TempDir(), "host")
	run(t, compiler, append([]string{"-std=gnu11", "-D_GNU_SOURCE", "-g", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", host, source,
		"-Wl,--as-needed", "-lOpenCL", "-ldl"}, options...)...)
	return host
}

func expectMatch(t *testing.T, output, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(output) {
		t.Errorf("nothing matches %q in:\n%s", pattern, output)
	}
}
