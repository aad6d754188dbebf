package test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"brood/test/python"
)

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

func TestCHosts(t *testing.T) {
	eachHost(t, "hosts/*.c", func(t *testing.T, source string) string {
		return run(t, buildHost(t, source))
	})
}

func TestCHostsOnTheGPU(t *testing.T) {
	for _, pattern := range []string{"hosts/version_3_1.c", "hosts/sub_group_blocks.c"} {
		eachHost(t, pattern, func(t *testing.T, source string) string {
			return run(t, "env", "BROOD_CUDA_DRIVER="+product(t, "standin/libcuda.so.1"), buildHost(t, source, "-DDEVICE_TYPE=CL_DEVICE_TYPE_GPU"))
		})
	}
}

func TestPyOpenCLHosts(t *testing.T) {
	interpreter := python.With(t, "pyopencl")
	eachHost(t, "python/*.py", func(t *testing.T, source string) string { return run(t, interpreter, source) })
}

func TestClinfoShowsBroodWithNoError(t *testing.T) {
	t.Parallel()
	output := run(t, "clinfo")
	if complaints := regexp.MustCompile(`(?m)^.*(: error |<error|size mismatch).*$`).FindAllString(output, -1); complaints != nil {
		t.Errorf("clinfo reports errors:\n%s", strings.Join(complaints, "\n"))
	}
	for _, line := range []string{`Platform Name +Brood`, `Device Version +OpenCL 3\.1`, `Pipe support +Yes`, `__opencl_c_device_enqueue`} {
		expectMatch(t, output, line)
	}
}
