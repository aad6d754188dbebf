// Package device is the boundary between the core and the hardware. Queues, events and programs
// are written once above it.
package device

import (
	"errors"
	"io"
	"time"

	"brood/internal/contract/program"
)

// Device runs kernels, as either a Runner or a Sequencer. All its methods are safe for concurrent use.
type Device interface {
	Describe() Description
	// Allocate returns memory of undefined contents from outside Go's heap.
	Allocate(size uint64) (Memory, error)
	// Adopt returns memory that stands for bytes that the host owns.
	Adopt(host []byte) (Memory, error)
	NewPipe(packetSize, packets uint32) (Pipe, error)
	// NewQueue returns a queue for the launches that kernels make.
	NewQueue(size uint64, profiling bool) (Object, error)
	// Load starts a program from the code of its program-scope variables, nil if it has none.
	Load(variables []byte) (Program, error)
	// NewVariants makes the table of a kernel's code, which is empty at first.
	NewVariants(kernel *program.Kernel, builder Builder) Variants
	// Fault is nil unless something has made the device useless for good.
	Fault() error
}

// Runner is a device that is given each launch when all that it waits for has ended.
type Runner interface {
	// Start begins a launch and returns at once. On a CPU, launches that have started all make progress.
	// Done is called exactly once, on any goroutine but never within Start, when the launch and
	// all its descendants have ended. It may call Start, and must not block.
	Start(launch *Launch, done func(Result))
	// Help lends the calling thread to the awaited launches while finished reports false. It returns early
	// when there is nothing to help with, so the caller must still wait. If it has given way to other
	// launches, calling it again would only hold those up.
	Help(awaited Awaited, finished func() bool) (displaced bool)
}

// Quick is a device on which a launch can be over sooner than it can be handed to another thread.
type Quick interface {
	// RunHere runs such a launch to its end on the calling thread, and declines any other. It calls
	// none of the launch's functions.
	RunHere(launch *Launch) (result Result, ran bool)
}

// Canceller is a device that can stop a launch.
type Canceller interface {
	// Cancel makes a launch and its descendants stop at their next wait or work-group, and end with
	// ErrCancelled. Start must have returned. It does nothing to a launch that has ended, unless the
	// Launch has been started again.
	Cancel(launch *Launch)
}

// ErrCancelled is the failure of a launch that Cancel has stopped.
var ErrCancelled = errors.New("the launch was cancelled")

// Streamer is a device on which the host can use a pipe while kernels run, and that knows when those wait.
type Streamer interface {
	// Transfer moves as many whole packets as it can without waiting, and counts them.
	Transfer(pipe Pipe, writing bool, packets []byte) int
	// Stalls is empty unless every launch that has started waits on a pipe. The epoch changes whenever
	// anything has run.
	Stalls() (stalls []Stall, epoch uint64)
}

// Stall is a work-group's wait on a pipe.
type Stall struct {
	// Launch is the host's, which may have ended since. Kernel is the name of that or of a descendant.
	Launch *Launch
	Kernel string
	// Pipe is an address.
	Pipe    uint64
	Writing bool
}

// Object is something on the device that a kernel can take as an argument.
type Object interface {
	// Address is the value that a kernel receives.
	Address() uint64
	Release()
}

// Memory is the storage of a buffer.
type Memory interface {
	Object
	// Map gives the host a range of the memory until Unmap. Unless the memory is Remote, those are
	// the very bytes that kernels see.
	Map(offset, size uint64, access program.Access) ([]byte, error)
	Unmap(offset uint64, mapped []byte, access program.Access) error
}

// Remote is memory that the host cannot address, for which these cost less than Map does.
// The two boxes of a call have one region, and no call touches their gaps.
type Remote interface {
	Read(source Box, into []byte, target Box) error
	Write(target Box, from []byte, source Box) error
	// Copy takes a box of memory of the same device.
	Copy(target Box, from Memory, source Box) error
	// Repeat fills a range with a pattern, whose size is a power of two up to 128 that divides the offset and the size.
	Repeat(offset, size uint64, pattern []byte) error
}

// Pipe is the storage of a pipe. Its methods move the packets between devices, while no launch uses it.
type Pipe interface {
	Object
	// Drain lends all packets that can be read, oldest first. Fill must come before the next use.
	Drain(take func(packets []byte) error) error
	// Fill replaces the contents.
	Fill(packets []byte) error
}

// Program holds one store of program-scope variables and the kernels that share it.
type Program interface {
	// LoadKernel makes generated code runnable. It lives as long as the program.
	LoadKernel(description *program.Kernel, code []byte) (Kernel, error)
	Release()
}

// Kernel is loaded code.
type Kernel interface {
	// ChooseLocalSize picks a local size for a launch that names none. With uniform set, it
	// divides the global size, unless the kernel cannot tell.
	ChooseLocalSize(global [3]uint64, uniform bool) [3]uint64
	// GroupLimit is the most work-items that a group of this kernel can have, and why.
	GroupLimit() (items uint64, reason string)
}

// GroupJoiner is a Kernel whose groups the device may join, since its code cannot tell.
type GroupJoiner interface {
	// GroupSize is the size of the groups that run, for a range that has its local size.
	GroupSize(r *Range) [3]uint64
}

// Range is an ND-range. Unused dimensions have size 1 and offset 0. No size is 0.
type Range struct {
	Dimensions            int
	Offset, Global, Local [3]uint64
}

// Place is a command's among those of the host: a queue, and a number that grows within it.
type Place struct{ Queue, Number uint64 }

// Awaited names the launches of a queue whose numbers are from First to Last.
type Awaited struct{ Queue, First, Last uint64 }

// Launch is one run of a kernel. The device may read it until the launch is done.
type Launch struct {
	Kernel Kernel
	// Successor is nil if Kernel is the best code for the launch.
	Successor Successor
	Range     Range
	Place     Place
	// Arguments is the kernel's argument block. An Object is given by its address, and a local
	// buffer by its size in bytes.
	Arguments []byte
	// Buffers is set only if the device checks.
	Buffers []BufferArgument
	// DefaultQueue is nil when the context has no default device queue.
	DefaultQueue Object
	// Output receives what printf writes, before the launch is done.
	Output io.Writer
	// Notify receives advice for the user that does not fail the launch.
	Notify func(message string)
	// IsAutorun marks a launch that its program starts, and that may wait on a pipe for ever.
	IsAutorun bool
	// ChannelNames has the names of the pipes in an autorun launch's parameters, which differ between compute units.
	ChannelNames []string
	// Ticket is for the device to find the launch by.
	Ticket uint64
}

// Result is how a launch ended.
type Result struct {
	Err error
	// Started and Ended bound the launch's own work-groups, without its descendants, on the
	// clock of Now.
	Started, Ended time.Duration
	// Children counts the descendants that ran.
	Children uint64
}
