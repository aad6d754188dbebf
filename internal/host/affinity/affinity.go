// Package affinity finds the cores that the process may use. An OpenMP runtime binds the main
// thread to one of them, and Go takes that for all, as does each thread that inherits the mask.
package affinity

// #cgo CFLAGS: -D_GNU_SOURCE -Wall -Wextra -Werror
// #cgo LDFLAGS: -ldl
// #include "cores.h"
import "C"

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func cores() *unix.CPUSet { return (*unix.CPUSet)(unsafe.Pointer(C.brood_cores_of_process())) }

// Count returns how many cores the process may use.
func Count() int { return max(runtime.NumCPU(), cores().Count()) }

// Unbind gives the calling goroutine a thread on all the cores, if Go's were started on fewer. That
// happens only in a Go host. The thread ends with the goroutine.
func Unbind() {
	if Count() > runtime.NumCPU() {
		runtime.LockOSThread()
		_ = unix.SchedSetaffinity(0, cores()) // if that is forbidden, the thread runs where it may
	}
}
