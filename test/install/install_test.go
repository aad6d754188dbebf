// Package install installs Brood in each way that docs/install.md gives, and runs the examples.
package install

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"brood/test/python"
)

var testsConda = flag.Bool("conda", false, "also test the conda package, which needs micromamba and downloads an environment")

func TestScripts(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	interpreter := python.With(t, "pyopencl", "mpi4py")
	canHide := exec.Command("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", checkout).Run() == nil
	if !canHide {
		t.Log("without mount namespaces the checkout stays in reach, and only the paths that Brood reports show that it is not used")
	}
	goVariables := goEnvironment(t, "GOCACHE", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, goVariables...)
			env.Vars = append(env.Vars, "CHECKOUT="+checkout, "PYTHON="+interpreter, "HOME="+env.WorkDir, "GOPROXY=off", "BROOD_CUDA_DRIVER=none")
			return nil
		},
		Condition: func(name string) (bool, error) {
			holds, exists := map[string]bool{"two-processors": runtime.NumCPU() >= 2, "conda": *testsConda}[name]
			if !exists {
				return false, fmt.Errorf("there is no condition %q", name)
			}
			return holds, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// away COMMAND... is exec, where the checkout is an empty folder.
			"away": func(script *testscript.TestScript, mustFail bool, command []string) {
				if canHide {
					hide := `mount -t tmpfs none "$CHECKOUT" && exec "$@"`
					command = append([]string{"unshare", "--map-root-user", "--mount", "sh", "-c", hide, "sh"}, command...)
				}
				if err := script.Exec(command[0], command[1:]...); (err != nil) != mustFail {
					script.Fatalf("got the error %v", err)
				}
			},
		},
	})
}

// goEnvironment lets go commands in another home use the caches of this one.
func goEnvironment(t *testing.T, names ...string) (variables []string) {
	t.Helper()
	for _, name := range names {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		variables = append(variables, name+"="+strings.TrimSpace(string(value)))
	}
	return variables
}
