package client

import (
	"sync"

	"golang.org/x/sys/unix"
)

var standardStreams sync.Mutex

// holdClosedStreams takes the numbers of the standard streams that the host has closed, until
// release. Otherwise a compiler's socket would get one, and with it all that the host prints.
func holdClosedStreams() (release func()) {
	standardStreams.Lock()
	var held []int
	for last := 0; last <= unix.Stderr; {
		var err error
		if last, err = unix.Open("/", unix.O_PATH|unix.O_CLOEXEC, 0); err != nil {
			break
		}
		held = append(held, last)
	}
	return func() {
		defer standardStreams.Unlock()
		for _, descriptor := range held {
			_ = unix.Close(descriptor) // nothing was written
		}
	}
}
