package portable

import (
	"regexp"

	"brood/internal/compiler/llvm"
)

var packetAccess = regexp.MustCompile(`^__(read|write)_pipe_[24]$`)

// findPacketSize returns the size with which some call reads or writes a pipe parameter, or 0 if it finds none.
func findPacketSize(pipe llvm.Value) (found uint64) {
	followPointer(pipe, func(user llvm.Value) bool {
		if packetAccess.MatchString(user.CalleeName()) && len(user.Arguments()) >= 4 {
			size, _ := user.Operand(len(user.Arguments()) - 2).Int()
			found = uint64(uint32(size))
		}
		return found == 0
	})
	return found
}
