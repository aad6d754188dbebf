package device

import (
	"time"

	"brood/internal/contract/program"
)

// Variants is all the code that a device has of one kernel. The device decides what to make, and when.
type Variants interface {
	// Choose gives a launch its Kernel and Successor, and a local size if it has none. It waits for code if it must.
	Choose(launch *Launch, arguments Arguments) error
	// Forecast is Choose, but for the code that such a launch gets in the end.
	Forecast(launch *Launch, arguments Arguments) (Choice, error)
	// Generic returns code that serves every launch. Unless it must be tuned, it may be quick.
	Generic(mustBeTuned bool) (program.Code, error)
	// LoadGeneric makes tuned code runnable over any range.
	LoadGeneric() (Kernel, error)
	// Expect lets idle cores make code for launches that may come. It returns at once.
	Expect(sign Sign)
	// Close drops the builds that have yet to start.
	Close()
}

// Sign is a reason to expect a launch.
type Sign uint8

// The signs, from the weaker to the stronger.
const (
	ProgramWasBuilt Sign = iota
	// KernelIsNext says that the host has created the two kernels before it.
	KernelIsNext
	KernelWasCreated
)

// Arguments tells what a variant may rely on in the arguments of a launch.
type Arguments interface {
	// BufferPromises returns those that they keep.
	BufferPromises() program.BufferPromises
	// ImageModes is that of program.Generate. The caller must not keep it.
	ImageModes() []uint32
	// LargestLocalBuffer is in bytes.
	LargestLocalBuffer() uint64
}

// Choice describes the variant that a launch gets.
type Choice struct {
	Variant program.Variant
	Reason  string
	// Job is how the compiler makes it, but for the module.
	Job program.Generate
	// Needs has the promises without which a launch would get a slower variant instead.
	Needs program.BufferPromises
}

// Builder is how a device gets the code of a kernel. Its jobs need no module.
type Builder interface {
	// Stored returns the generic code that has come in a program binary.
	Stored() (code program.Code, found bool)
	// Recall returns the code that the cache has.
	Recall(job program.Generate) (code program.Code, found bool)
	// Generate asks the compiler. Its error is for Failed or Warn.
	Generate(job program.Generate, inBackground bool) (program.Code, error)
	// Load makes code runnable for as long as the program lives.
	Load(code []byte) (Kernel, error)

	// TimeSpent returns what NoteTimeSpent was last told of a job, in any process that shares the cache.
	TimeSpent(job program.Generate) time.Duration
	NoteTimeSpent(job program.Generate, spent time.Duration)

	// Failed logs why a launch has no code, and returns its error. Warn logs why it has no better code.
	Failed(cause error) error
	Warn(cause error)
}

// Successor is better code than a launch has got, and may be yet to be made. Launches that run without it earn it.
type Successor interface {
	// State returns nil until the code can run. Later it may return better code still.
	State() (kernel Kernel, isBeingMade bool)
	// Begin and End go around each run of other code in its place.
	Begin()
	End()
}
