package feature_test

import (
	"strings"
	"testing"

	"brood/internal/contract/feature"
)

func TestEveryNameHasTheKindThatItsPrefixSays(t *testing.T) {
	selected := 0
	for kind, prefix := range map[feature.Kind]string{feature.Extension: "cl_", feature.Optional: "__opencl_c_"} {
		for _, row := range feature.Select(feature.Names(), kind) {
			selected++
			if !strings.HasPrefix(row.Name, prefix) {
				t.Errorf("%s does not start with %s", row.Name, prefix)
			}
		}
	}
	if selected != len(feature.Names()) {
		t.Errorf("selected %d of %d rows", selected, len(feature.Names()))
	}
}

func TestSelectKeepsOnlyWhatTheTargetNames(t *testing.T) {
	rows := feature.Select([]string{feature.Pipes, "cl_khr_fp64", "unknown"}, feature.Optional)
	if len(rows) != 1 || rows[0].Name != feature.Pipes {
		t.Errorf("got %v, want pipes alone", rows)
	}
}
