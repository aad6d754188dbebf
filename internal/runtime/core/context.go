// Package core is OpenCL's object model in Go types, written once above the device interface:
// contexts, queues, events, memory, programs and kernels.
//
// Everything is safe for concurrent use. Buffers, pipes, device queues, programs and kernels hold
// resources outside Go's heap, so their creator calls Release; they live on while commands or
// other objects use them. Contexts, queues and events are left to the garbage collector.
package core

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"brood/internal/device"
	"brood/internal/host/rescue"
)

// ContextOptions are all optional.
type ContextOptions struct {
	// Notify receives, on any goroutine, the reasons why launches failed and advice from devices.
	// The default is PrintNotice.
	Notify func(message string)
	// ReadsCauses is set by a caller that tells the user the Cause of each failed command itself.
	// Those then do not go to standard error.
	ReadsCauses bool
	// Output receives what kernels print, from several goroutines. The default is standard output.
	Output io.Writer
	// Compiler defaults to the platform's pool of compiler processes behind the disk cache.
	Compiler Compiler
	// Deadlocked is told once of each deadlock that has lasted for DeadlockPatience. By default the words
	// go to Notify after a second. Either way the launches wait on.
	Deadlocked       func(*DeadlockError)
	DeadlockPatience time.Duration
}

// Context is the scope within which queues, memory and programs can be used together.
type Context struct {
	// These are advise and the dispatcher's post, which each command would otherwise bind anew.
	adviser func(message string)
	poster  func(callback func())

	devices       []*Device
	places        []*Device
	options       ContextOptions
	defaultQueues []atomic.Pointer[DeviceQueue] // by device
	callbacks     dispatcher
	shared        sharedBlocks
	deadlocks     deadlockWatch
	// toldFindings has the keys of those that have been reported.
	toldFindings sync.Map
	// postponed is a stream that has no watcher because the host is expected to wait for it.
	postponed atomic.Pointer[stream]
}

// NewContext makes a context of the devices, ignoring repeats.
func NewContext(devices []*Device, options ContextOptions) (*Context, error) {
	if len(devices) == 0 {
		return nil, refuse(ErrInvalidValue, "a context needs at least one device")
	}
	if options.Output == nil {
		options.Output = os.Stdout
	}
	if options.Compiler == nil {
		options.Compiler = platformCompiler()
	}
	options.DeadlockPatience = cmp.Or(options.DeadlockPatience, time.Second)
	c := &Context{options: options}
	c.callbacks.run, c.adviser, c.poster = c.attempt, c.advise, c.callbacks.post
	for _, d := range devices {
		if err := d.Fault(); err != nil {
			return nil, refuse(ErrDeviceUnavailable, "%v", err)
		}
		if !slices.Contains(c.devices, d) {
			c.devices = append(c.devices, d)
		}
	}
	var err error
	if c.places, err = placesOf(c.devices); err != nil {
		return nil, err
	}
	c.defaultQueues = make([]atomic.Pointer[DeviceQueue], len(c.devices))
	if err := CheckSettings(); err != nil {
		c.report(err.Error())
	}
	return c, nil
}

// Devices lists the context's devices. The caller must not change the slice.
func (c *Context) Devices() []*Device { return c.devices }

// slot is the index of a device in everything that the context's objects keep by device.
func (c *Context) slot(d *Device) (int, error) {
	if slot := slices.Index(c.devices, d); slot >= 0 {
		return slot, nil
	}
	return 0, refuse(ErrInvalidDevice, "the device is not in the context")
}

// report tells the user's callback, if there is one, what the user can also learn in another way.
func (c *Context) report(message string) {
	if c.options.Notify != nil {
		_ = rescue.Call(func() { c.options.Notify(message) }) // there is nobody else to tell
	}
}

// attempt calls a function whose panic no command or call could answer for.
func (c *Context) attempt(function func()) {
	if err := rescue.Call(function); err != nil {
		c.advise(err.Error())
	}
}

// advise passes on what no error code would reveal, so it must reach the user some way.
func (c *Context) advise(message string) {
	if c.options.Notify == nil {
		PrintNotice(message)
	}
	c.report(message)
}

// reportFailure passes on why a command failed, of which an OpenCL program gets only a status.
func (c *Context) reportFailure(cause error) {
	switch {
	case errors.Is(cause, device.ErrExiting): // a host may exit with commands in flight
	case !c.isNews(cause):
	case c.options.ReadsCauses:
		c.report(cause.Error())
	default:
		c.advise(cause.Error())
	}
}

// PrintNotice writes words that no callback can take to standard error.
func PrintNotice(message string) {
	// Not through os.Stderr, which ends the process if the stream is a broken pipe.
	_, _ = syscall.Write(syscall.Stderr, []byte("brood: "+message+"\n"))
}
