// Package headroom keeps Brood clear of the limits at which the system would end the host.
//
// It keeps some memory free for Go's runtime, which cannot survive being refused a page or a thread.
// Under `ulimit -v` or strict overcommit, what the host asks for is refused first.
package headroom

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"brood/internal/quantity"
)

const (
	// reserve is enough for Go's heap to grow and for some threads to start.
	reserve = 256 << 20
	// unchecked is how much may be taken before the system is asked again.
	unchecked = 16 << 20
)

var (
	// ErrOutOfMemory is wrapped by errors that more memory, the host's or a device's, would have avoided.
	ErrOutOfMemory = errors.New("out of memory")
	// ErrExhausted is wrapped by the errors of Check.
	ErrExhausted = fmt.Errorf("%w in the host", ErrOutOfMemory)
)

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
