package test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brood/test/python"
)

// bench runs Python in the project's root, where the benchmark's package is.
func bench(t *testing.T, arguments ...string) string {
	t.Helper()
	return benchWith(t, nil, arguments...)
}

func benchWith(t *testing.T, settings []string, arguments ...string) string {
	t.Helper()
	return run(t, "env", slices.Concat([]string{"-C", "../.."}, settings, []string{python.With(t, "pyopencl"), "-B"}, arguments)...)
}

func TestEveryBenchmarkWorkloadGivesRightResults(t *testing.T) {
	t.Parallel()
	output := bench(t, "-m", "bench", "--rounds=1", "--chart", filepath.Join(t.TempDir(), "chart.svg"), product(t, "brood.icd"))
	workloads, err := filepath.Glob("../bench/workloads/*/*.py")
	children, _ := filepath.Glob("../bench/workloads/children/*.py")
	if times := regexp.MustCompile(`\d [mµ]s +\|`).FindAllString(output, -1); err != nil || len(times) != len(workloads)+len(children) {
		t.Errorf("%d times for %d workloads and %d with OpenMP (%v):\n%s", len(times), len(workloads), len(children), err, output)
	}
}

func TestBenchmarkShowsOpenMPBesideChildLaunches(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setting, want string }{
		"a thread for each worker": {"BROOD_WORKERS=3", `- OpenMP: .* on 3 threads\n(?s:.*)brood +\| OpenMP +\| ratio to OpenMP \|\n.*\n.*s +\| .*s +\| \d+\.\d\d +\|\n`},
		"no compiler":              {"CC=" + filepath.Join(t.TempDir(), "absent"), `s +\| no C compiler \|\n`},
		"no OpenMP":                {"CC=cc -include absent.h", `s +\| no OpenMP in the C compiler \|\n`},
		"a wrong result":           {"CC=cc -Dunsigned=float", `failed on event_chain: 16 of 16 results are wrong(?s:.*)s +\| FAILED \|\n`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chart := filepath.Join(t.TempDir(), "chart.svg")
			expectMatch(t, benchWith(t, []string{c.setting}, "-m", "bench", "--rounds=1", "--only=event_chain", "--chart", chart, product(t, "brood.icd")), c.want)
		})
	}
}

func TestBenchmarkComparesPlatformsAndDrawsThem(t *testing.T) {
	t.Parallel()
	icd, chart := product(t, "brood.icd"), filepath.Join(t.TempDir(), "chart.svg")
	output := bench(t, "-m", "bench", "--rounds=2", "--only=burst", "--chart", chart, "<new>="+icd, "old="+icd)
	expectMatch(t, output, `<new> +\| old +\| ratio \|\n.*\n.*s +\| .*s +\| \d+\.\d\d +\|\n`)
	text, err := os.ReadFile(chart)
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Dots []string `xml:"circle>title"`
	}
	if err := xml.Unmarshal(text, &svg); err != nil || len(svg.Dots) != 4 || !strings.HasPrefix(svg.Dots[3], "<new>: ") {
		t.Errorf("the chart's dots are %q (%v)", svg.Dots, err)
	}
}

func TestBenchmarkRefusesAWrongResult(t *testing.T) {
	t.Parallel()
	output := bench(t, "-m", "bench.worker", "test/testdata/wrong_workload.py", "cpu")
	if !strings.Contains(output, `"failure": "1 of 1 results are wrong; number 0 is 7, not 8"`) {
		t.Errorf("the worker said %s", output)
	}
}
