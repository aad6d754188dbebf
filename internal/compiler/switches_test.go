package compiler_test

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"brood/internal/compiler/pass"
)

func TestTheDocsListEachSwitch(t *testing.T) {
	var listed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `no-([a-z-]+)`").FindAllSubmatch(must(os.ReadFile("../../docs/passes.md")), -1) {
		listed = append(listed, string(row[1]))
	}
	if slices.Sort(listed); !slices.Equal(listed, pass.Switches()) {
		t.Errorf("docs/passes.md lists %v, and the compiler has %v", listed, pass.Switches())
	}
}
