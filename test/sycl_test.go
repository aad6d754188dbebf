package test

import (
	"flag"
	"path/filepath"
	"testing"
)

var dpcpp = flag.String("dpcpp", "", "the absolute path of an installation of DPC++, with which to test SYCL programs")

func TestSYCLPrograms(t *testing.T) {
	if *dpcpp == "" {
		t.Skip("is for make test-sycl")
	}
	compiler, libraries := filepath.Join(*dpcpp, "bin", "icpx"), filepath.Join(*dpcpp, "lib")
	const features = "Brood\nstream 12 1.5\nprintf 7 and 2.5\n"
	for name, program := range map[string]struct {
		arguments []string
		want      string
	}{
		"example":   {[]string{"-O2", "../../examples/sycl/pi.cpp"}, "3.141592654 on Brood\n"},
		"optimised": {[]string{"-O2", "sycl/features.cpp"}, features},
		"debugging": {[]string{"-O0", "-g", "sycl/features.cpp"}, features},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host := filepath.Join(t.TempDir(), "host")
			run(t, compiler, append([]string{"-fsycl", "-Wall", "-Werror", "-o", host}, program.arguments...)...)
			if got := run(t, "env", "SYCL_DEVICE_ALLOWLIST=", "LD_LIBRARY_PATH="+libraries, host); got != program.want {
				t.Errorf("printed %q, want %q", got, program.want)
			}
		})
	}
}
