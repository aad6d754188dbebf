package client

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// ErrMissing is wrapped by the errors that installing the compiler would mend.
var ErrMissing = errors.New("the compiler is missing")

// ErrNoLLVM is wrapped by the errors of a compiler whose libraries are missing.
var ErrNoLLVM = errors.New("the compiler needs the libraries of LLVM and Clang 22, which Debian and Ubuntu have in libllvm22 and libclang-cpp22")

func missing(path string) error {
	return fmt.Errorf("%w: there is no %s; install Brood's package, or run 'make install' in its source, "+
		"then put %s on the PATH or set BROOD_COMPILER to it", ErrMissing, path, CompilerName)
}

// Find returns the path of the compiler beside the executable, or else of that on the PATH. If
// there is neither, it returns the first, for errors to name.
func Find() string {
	executable, err := os.Executable()
	if err != nil {
		executable = "/" // so that the working directory is not searched
	}
	beside := filepath.Join(filepath.Dir(executable), CompilerName)
	for _, candidate := range []string{beside, CompilerName} {
		if found, err := exec.LookPath(candidate); err == nil {
			// Without links it has the name by which OpenCL hosts know it, and so shares their cache.
			if found, err = filepath.EvalSymlinks(found); err == nil {
				return found
			}
		}
	}
	return beside
}

// Check returns ErrMissing if there is nothing at the path.
func Check(path string) error {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return missing(path)
	}
	return nil
}
