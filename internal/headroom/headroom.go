// Package headroom keeps some memory free for Go's runtime, which ends the process when the system
// refuses it a page or a thread. Under `ulimit -v` or strict overcommit, what the host asks for is
// refused first.
package headroom

import (
	"fmt"
	"math"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"brood/internal/device"
	"brood/internal/quantity"
)

const (
	// reserve is enough for Go's heap to grow and for some threads to start.
	reserve = 256 << 20
	// unchecked is how much may be taken before the system is asked again.
	unchecked = 16 << 20
)

// ErrExhausted is wrapped by the errors of Check.
var ErrExhausted = fmt.Errorf("%w in the host", device.ErrOutOfMemory)

var taken atomic.Uint64

// Check reports whether the caller may allocate some bytes.
func Check(bytes uint64) error {
	if bytes < unchecked && taken.Add(bytes) < unchecked {
		return nil
	}
	length := int(min(bytes, math.MaxInt/2)) + reserve
	trial, err := unix.Mmap(-1, 0, length, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return fmt.Errorf("%w: the system will not give the process %s more, beside the %s that Brood keeps free",
			ErrExhausted, quantity.Bytes(bytes), quantity.Bytes(reserve))
	}
	taken.Store(0)
	return unix.Munmap(trial)
}

// MaxFileBytes is `ulimit -f`. A write past it would raise SIGXFSZ, which ends the host.
func MaxFileBytes() uint64 {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) // cannot fail for this resource
	return limit.Cur
}
