package test

import (
	"slices"
	"strings"
	"testing"
)

// layers are the folders of internal. Each may import only those that follow it.
var layers = []string{"capi", "command", "runtime", "toolchain", "compiler", "device", "contract", "host", "quantity"}

func layerOf(path string) (index int, isInternal bool) {
	rest, isInternal := strings.CutPrefix(path, "brood/internal/")
	folder, _, _ := strings.Cut(rest, "/")
	return slices.Index(layers, folder), isInternal
}

func TestImportsRunOneWay(t *testing.T) {
	for line := range strings.Lines(run(t, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "brood/internal/...")) {
		paths := strings.Fields(line)
		own, _ := layerOf(paths[0])
		if own < 0 {
			t.Errorf("%s is in none of %v", paths[0], layers)
		}
		for _, path := range paths[1:] {
			if other, isInternal := layerOf(path); isInternal && other < own {
				t.Errorf("%s imports %s, which is above it", paths[0], path)
			}
		}
	}
}
