// Package python finds an interpreter for the tests.
package python

import (
	"os/exec"
	"strings"
	"testing"
)

// With returns a Python that has the modules. The distribution's packages are for its own Python,
// which need not be first on the path.
func With(t *testing.T, modules ...string) string {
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
