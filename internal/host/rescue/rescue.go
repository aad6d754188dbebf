// Package rescue turns a panic into an error. A panic that nothing recovers ends the process, which
// is the host's, so whatever works on a goroutine of Brood's defers Into.
package rescue

import (
	"errors"
	"fmt"
)

// ErrPanic is wrapped by the errors that Into makes.
var ErrPanic = errors.New("a fault of Brood's own, which you should report")

// Into stops a panic and stores it as an error. It must be deferred.
func Into(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case interface{ Addr() uintptr }: // see debug.SetPanicOnFault
		*err = fmt.Errorf("the memory at %#x cannot be accessed; host memory must stay valid until its command ends", thrown.Addr())
	default:
		*err = fmt.Errorf("%w: %v", ErrPanic, thrown)
	}
}

// Call calls a function, and returns its panic.
func Call(function func()) (err error) {
	defer Into(&err)
	function()
	return nil
}
