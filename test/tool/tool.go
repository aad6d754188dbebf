// Package tool finds the programs that tests run.
package tool

import (
	"os/exec"
	"strings"
	"testing"
)

// Python returns a Python that has the modules. The distribution's packages are for its own Python,
// which need not be first on the path.
func Python(t *testing.T, modules ...string) string {
	t.Helper()
	const hasAll = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.Command(python, append([]string{"-c", hasAll}, modules...)...).Run() == nil {
			return python
		}
	}
	t.Fatalf("no Python has %s; make test installs what is missing", strings.Join(modules, " and "))
	return ""
}
