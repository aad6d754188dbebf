package headroom

import "golang.org/x/sys/unix"

// MaxFileBytes is `ulimit -f`. A write past it would raise SIGXFSZ, which ends the host.
func MaxFileBytes() uint64 {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) // cannot fail for this resource
	return limit.Cur
}
