package client

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// link is the host's end of a compiler's standard input and output. It is a socket, because
// writing to the pipe of a dead process would raise SIGPIPE in the host.
type link struct{ file *os.File }

func newLink() (ours *link, theirs *os.File, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	return &link{os.NewFile(uintptr(ends[0]), CompilerName)}, os.NewFile(uintptr(ends[1]), "host"), nil
}

func (l *link) Read(bytes []byte) (int, error) { return l.file.Read(bytes) }

func (l *link) Write(bytes []byte) (written int, err error) {
	for written < len(bytes) && err == nil {
		err = l.control(func(socket int) error {
			sent, err := unix.SendmsgN(socket, bytes[written:], nil, nil, unix.MSG_NOSIGNAL)
			if errors.Is(err, unix.EINTR) {
				return nil
			}
			written += sent
			return err
		})
	}
	return written, err
}

// interrupt makes reads and writes fail, even those under way.
func (l *link) interrupt() {
	_ = l.control(func(socket int) error { return unix.Shutdown(socket, unix.SHUT_RDWR) }) // fails only once closed
}

func (l *link) close() { _ = l.file.Close() } // nothing is buffered

// control keeps the descriptor open while use runs.
func (l *link) control(use func(socket int) error) error {
	raw, err := l.file.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	err = raw.Control(func(socket uintptr) { useErr = use(int(socket)) })
	return errors.Join(err, useErr)
}
