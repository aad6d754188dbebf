package main

// #cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
// #include "stack.h"
import "C"

import (
	"bytes"
	"os"
	"runtime"

	"golang.org/x/sys/unix"

	"brood/internal/contract/program"
	"brood/internal/contract/protocol"
	"brood/internal/quantity"
)

// stackBytes makes room for the long chains of operators in generated sources. The kernel leaves
// at least 128 MiB below the stack.
const stackBytes = 120 << 20

// Clang and LLVM recurse deeply, and only the main thread's stack can grow for them.
func init() { runtime.LockOSThread() }

// prepareStack sets the stack's limit, and makes a program that needs more a failed build.
func prepareStack(responses *os.File) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_STACK, &limit); err != nil {
		return err
	}
	limit.Cur = min(stackBytes, limit.Max)
	if err := unix.Setrlimit(unix.RLIMIT_STACK, &limit); err != nil {
		return err
	}
	var response bytes.Buffer
	err := protocol.Respond(&response, program.Response{
		Failure: program.CompileFailed,
		Log: "error: the program nests too deeply for the compiler's stack, whose limit is " + quantity.Bytes(limit.Cur) +
			"; split its longest expression, or chain of statements or calls\n",
	})
	if err == nil {
		C.respond_to_overflow(C.int(responses.Fd()), C.CBytes(response.Bytes()), C.size_t(response.Len()), C.size_t(limit.Cur))
	}
	return err
}
