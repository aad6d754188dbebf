package compiler_test

import (
	"path/filepath"
	"testing"

	"brood/internal/device/cpu"
)

// results is Results in testdata/run/check.h.
type results struct {
	Checks, FailedLine int32
	Scratch            [254]int32
}

// TestRun runs the kernels of testdata/run, which check themselves, in the order of their source.
// test/behaviour runs them on a GPU too, except for those in the folder cpu.
func TestRun(t *testing.T) {
	for name, options := range map[string]cpu.Options{
		"simd":                {},
		"default":             {DefaultGroupCompiler: true, Lanes: 4},
		"captures by pointer": {CapturesByPointer: true},
	} {
		for _, path := range append(cases(t, "testdata/run/*.cl"), cases(t, "testdata/run/cpu/*.cl")...) {
			t.Run(name+"/"+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				runChecks(t, options, path)
			})
		}
	}
}

func runChecks(t *testing.T, options cpu.Options, path string) {
	built := load(t, options, buildRequest(path))
	for _, kernel := range built.Kernels {
		if options.CapturesByPointer && !kernel.Enqueues {
			continue
		}
		var outcome results
		built.run(t, &kernel, 24, 12, &outcome)
		if outcome.Checks == 0 {
			t.Errorf("%s checked nothing", kernel.Name)
		}
		if outcome.FailedLine != 0 {
			t.Errorf("%s:%d: a check of %s failed", path, outcome.FailedLine, kernel.Name)
		}
	}
}
