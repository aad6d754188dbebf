// Package test runs real OpenCL programs against what `make` built, each in a process of its own
// and through the system's ICD loader.
package test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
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

// run runs a command in testdata, with Brood as its only platform and with empty caches. It fails
// the test unless the command succeeds and leaves standard error empty.
func run(t *testing.T, name string, arguments ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience+*soakLength)
	defer cancel()
	command := exec.CommandContext(ctx, name, arguments...)
	command.Dir, command.WaitDelay = "testdata", 10*time.Second
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "BROOD_") || strings.HasPrefix(entry, "PYOPENCL_") || strings.HasPrefix(entry, "OCL_ICD_")
	})
	command.Env = append(command.Env, "OCL_ICD_VENDORS="+product(t, "brood.icd"), "XDG_CACHE_HOME="+t.TempDir(),
		"BROOD_CUDA_DRIVER=none") // so that results do not depend on the machine's GPUs
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s%s", filepath.Base(name), err, &stdout, &stderr)
	}
	return stdout.String()
}

// eachHost runs every host that matches a pattern. A host prints nothing, unless the .out file
// beside it says what.
func eachHost(t *testing.T, pattern string, start func(t *testing.T, source string) string) {
	sources, err := fs.Glob(os.DirFS("testdata"), pattern)
	if len(sources) == 0 {
		t.Fatalf("no host matches %s (%v)", pattern, err)
	}
	for _, source := range sources {
		stem := strings.TrimSuffix(source, filepath.Ext(source))
		t.Run(filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			want, err := os.ReadFile(filepath.Join("testdata", stem+".out"))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Fatal(err)
			}
			if got := start(t, source); got != string(want) {
				t.Errorf("printed %q, want %q", got, want)
			}
		})
	}
}

func buildHost(t *testing.T, source string) string {
	t.Helper()
	host := filepath.Join(t.TempDir(), "host")
	run(t, "cc", "-std=gnu11", "-D_GNU_SOURCE", "-g", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", host, source,
		"-Wl,--as-needed", "-lOpenCL", "-ldl")
	return host
}

func TestCHosts(t *testing.T) {
	eachHost(t, "hosts/*.c", func(t *testing.T, source string) string {
		return run(t, buildHost(t, source))
	})
}

// python finds an interpreter that has PyOpenCL.
func python(t *testing.T) string {
	t.Helper()
	// The distribution's packages are for its own Python, which need not be first on the path.
	pythons := []string{"/usr/bin/python3", "python3"}
	found := slices.IndexFunc(pythons, func(python string) bool {
		return exec.Command(python, "-c", "import pyopencl").Run() == nil
	})
	if found < 0 {
		t.Fatal("PyOpenCL is not installed; make test installs it")
	}
	return pythons[found]
}

func TestPyOpenCLHosts(t *testing.T) {
	interpreter := python(t)
	eachHost(t, "python/*.py", func(t *testing.T, source string) string { return run(t, interpreter, source) })
}

func TestClinfoShowsBroodWithNoError(t *testing.T) {
	t.Parallel()
	output := run(t, "clinfo")
	if errors := regexp.MustCompile(`(?m)^.*(: error |<error|size mismatch).*$`).FindAllString(output, -1); errors != nil {
		t.Errorf("clinfo reports errors:\n%s", strings.Join(errors, "\n"))
	}
	for _, line := range []string{`Platform Name +Brood`, `Device Version +OpenCL 3\.0`, `Pipe support +Yes`, `__opencl_c_device_enqueue`} {
		if !regexp.MustCompile(line).MatchString(output) {
			t.Errorf("no line matches %q in:\n%s", line, output)
		}
	}
}
