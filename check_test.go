package brood_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brood"
)

var findsMark = regexp.MustCompile(`// FINDS ([a-z-]+): (.*)`)

// expectedFindings has a pattern for each line with a mistake.
func expectedFindings(path string) map[int]*regexp.Regexp {
	expected := map[int]*regexp.Regexp{}
	for i, line := range strings.Split(string(must(os.ReadFile(path))), "\n") {
		if mark := findsMark.FindStringSubmatch(line); mark != nil {
			expected[i+1] = regexp.MustCompile(regexp.QuoteMeta(path) + `:\d+: ` + mark[1] + ":.*" + mark[2])
		}
	}
	return expected
}

func openChecked(t *testing.T, level brood.CheckLevel) *brood.Device {
	device := must(brood.Open(brood.Options{Check: level}))
	t.Cleanup(device.Close)
	return device
}

// runCase runs a kernel of testdata/check/case.h.
func runCase(t *testing.T, device *brood.Device, program *brood.Program, kernel string, wrong int) error {
	a, pipe := must(brood.BufferOf(device, make([]int32, 256))), must(brood.NewPipe[int32](device, 512))
	picture, canvas := must(brood.NewImage(device, brood.RGBA8, 8, 4)), must(brood.NewImage(device, brood.RGBA8, 8, 4))
	return program.Run(t.Context(), kernel, brood.Items(64).InGroups(32), wrong, a, brood.Local[int32](32), pipe, pipe, picture, canvas)
}

type caseBuilder func(t *testing.T, device *brood.Device, path string) *brood.Program

func fromSource(t *testing.T, device *brood.Device, path string) *brood.Program {
	return must(device.BuildFile(t.Context(), path))
}

// fromSPIRV has Clang keep the lines and the names.
func fromSPIRV(t *testing.T, device *brood.Device, path string) *brood.Program {
	const script = `clang-15 -target spir64 -cl-std=CL2.0 -w -O0 -gline-tables-only -fno-discard-value-names \
		-Dcl_intel_subgroups -include internal/compiler/frontend/include/intel_subgroups.h -c -emit-llvm -o - "$0" |
		llvm-spirv-15 --spirv-ext=+SPV_INTEL_subgroups -o - -`
	return must(device.Build(t.Context(), string(must(exec.Command("sh", "-c", script, path).Output()))))
}

func checkCase(t *testing.T, path string, build caseBuilder, level brood.CheckLevel, kernels ...string) {
	t.Parallel()
	device := openChecked(t, level)
	program := build(t, device, path)
	for _, kernel := range kernels {
		if err := runCase(t, device, program, kernel, 0); err != nil {
			t.Errorf("the mended twin fails: %v", err)
		}
		err := runCase(t, device, program, kernel, 1)
		found, hasFindings := errors.AsType[*brood.CheckError](err)
		if !hasFindings || found.Failure != nil {
			t.Fatalf("%s gives: %v", kernel, err)
		}
		expected := expectedFindings(path)
		for _, finding := range found.Findings {
			if pattern := expected[finding.Line]; pattern == nil || !pattern.MatchString(finding.String()) || kernel == "in_child" && finding.EnqueuedAt == nil {
				t.Errorf("%s finds %q, not %v", kernel, finding, pattern)
			}
			delete(expected, finding.Line)
		}
		for line, pattern := range expected {
			t.Errorf("%s finds nothing on line %d, not %v", kernel, line, pattern)
		}
	}
}

func TestCheckingFindsEachMistakeAndNoneInItsTwin(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/check/*.cl")) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkCase(t, path, fromSource, brood.CheckAll, "direct", "in_child") })
		t.Run("SPIRV/"+filepath.Base(path), func(t *testing.T) { checkCase(t, path, fromSPIRV, brood.CheckAll, "direct", "in_child") })
	}
}

func TestCheckingBoundsAloneFindsBadAccesses(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/check/bounds*.cl")) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkCase(t, path, fromSource, brood.CheckBounds, "direct") })
	}
}

func TestCheckingBoundsAloneSeeksNoRaces(t *testing.T) {
	device := openChecked(t, brood.CheckBounds)
	if err := runCase(t, device, must(device.BuildFile(t.Context(), "testdata/check/race_global.cl")), "direct", 1); err != nil {
		t.Error(err)
	}
}

func TestABadAccessIsSkippedAndTheLaunchGoesOn(t *testing.T) {
	device := openChecked(t, brood.CheckBounds)
	program := must(device.Build(t.Context(), `kernel void far(global int *a, long by) {
    a[by] = 9;
    a[get_global_id(0)] = a[-by] + 1;
}`))
	a := must(brood.BufferOf(device, []int32{5, 5, 5, 5}))
	launch := must(program.Start(t.Context(), "far", brood.Items(4), a, 1<<40))
	expectError(t, launch.Wait(t.Context()), "<source>:3: out-of-bounds")
	if got := must(a.Read(t.Context())); !slices.Equal(got, []int32{1, 1, 1, 1}) {
		t.Errorf("the buffer has %v", got)
	}
}
