// Brood-compile is Brood's compiler process. Brood starts it, writes requests to its standard input,
// and reads the responses from its standard output.
package main

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"

	"brood/internal/compiler"
)

// Clang and LLVM recurse deeply, and only the main thread's stack can grow for them.
func init() { runtime.LockOSThread() }

func main() {
	if len(os.Args) > 1 {
		fmt.Fprintln(os.Stderr, "brood-compile takes no arguments: Brood runs it. To build a kernel, use `brood run`.")
		os.Exit(2)
	}
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "brood-compile:", err)
		os.Exit(1)
	}
}

func serve() error {
	growStackLimit()
	responses, err := takeStandardOutput()
	if err != nil {
		return err
	}
	return compiler.Compiler{DumpFolder: os.Getenv("BROOD_DUMP")}.Serve(os.Stdin, responses)
}

// growStackLimit makes room for the long chains of operators in generated sources. The kernel leaves
// at least 128 MiB below the stack, and without the room a build just meets the usual limit.
func growStackLimit() {
	const wanted = 120 << 20
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_STACK, &limit) == nil && limit.Cur < wanted {
		limit.Cur = min(wanted, limit.Max)
		_ = unix.Setrlimit(unix.RLIMIT_STACK, &limit)
	}
}

// takeStandardOutput keeps whatever LLVM might print out of the responses.
func takeStandardOutput() (*os.File, error) {
	responses, err := unix.Dup(unix.Stdout)
	if err == nil {
		err = unix.Dup2(unix.Stderr, unix.Stdout)
	}
	if err != nil {
		return nil, fmt.Errorf("redirecting standard output: %w", err)
	}
	return os.NewFile(uintptr(responses), "responses"), nil
}
