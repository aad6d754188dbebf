package test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Each host checks its own results, which tracing must leave as they are.
func TestHostsCanBeTraced(t *testing.T) {
	for name, want := range map[string]string{
		"device_queues_and_pipes": `(?m)^  \S+ \(<source>:1\) from \S+, to depth 1 `,
		"sub_devices":             `kernels on the CPU`,
		"fork":                    `The trace of \d+ processes`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host, trace := buildHost(t, "hosts/"+name+".c"), filepath.Join(t.TempDir(), "trace.json")
			// Without OCL_ICD_VENDORS, the command must offer Brood to the loader itself.
			summary := run(t, "sh", "-c", `unset OCL_ICD_VENDORS; "$@" 2>&1`, "sh", product(t, "brood"), "trace", "-o", trace, "--", host)
			expectMatch(t, summary, want)
		})
	}
}

func TestMillionsOfChildrenLeaveASmallTraceAndExactTotals(t *testing.T) {
	t.Parallel()
	brood, trace := product(t, "brood"), filepath.Join(t.TempDir(), "trace.json")
	summary := run(t, "sh", "-c", `"$@" 2>&1`, "sh", brood, "trace", "-o", trace, "--",
		brood, "run", "../gpu-check/benchmark/kernels/children.cl", "-k", "tree", "out=zeros:16777216", "depth=8")
	const below = 8 + 8*8 + 8*8*8 + 8*8*8*8 + 8*8*8*8*8 + 8*8*8*8*8*8 + 8*8*8*8*8*8*8
	expectMatch(t, summary, fmt.Sprintf(`(?s)to depth 8 +%d .*no room for the last \d+ spans`, below))
	info, err := os.Stat(trace)
	if err != nil {
		t.Fatal(err)
	}
	if info.Size() > 70e6 {
		t.Errorf("the trace has %d bytes", info.Size())
	}
}
