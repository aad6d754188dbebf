// Package cuda is a thin binding of the CUDA driver API, which it opens at run time. It holds only
// what Brood calls. Everything is safe for concurrent use, on any goroutine.
package cuda

// #cgo CFLAGS: -Wall -Wextra -Werror
// #cgo LDFLAGS: -ldl
// #include "driver.h"
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// Driver is an open and initialised driver library.
type Driver struct {
	functions *C.struct_driver
	// Version is that of CUDA which the driver supports: 12040 for 12.4.
	Version int
	Devices int
}

// ErrNoLibrary is wrapped by Open's error when the library cannot be used at all.
var ErrNoLibrary = errors.New("NVIDIA's driver is not installed")

// Open loads the driver from a path, or from a name that the dynamic linker looks up.
func Open(library string) (*Driver, error) {
	reason := make([]byte, 512)
	d := &Driver{functions: C.brood_cuda_open(cString(library), chars(reason), C.size_t(len(reason)))}
	if d.functions == nil {
		return nil, fmt.Errorf("%w (%s)", ErrNoLibrary, goString(reason))
	}
	var version, devices C.int
	if err := d.check(C.brood_cuda_start(d.functions, &version, &devices)); err != nil {
		return nil, fmt.Errorf("NVIDIA's driver does not start: %w", err)
	}
	d.Version, d.Devices = int(version), int(devices)
	return d, nil
}

// Error is a result of the driver's other than success.
type Error struct {
	Code       int
	Name, Text string
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%s, %d)", e.Text, e.Name, e.Code) }

// The codes of a failure to allocate, and of a driver that is shutting down.
const (
	OutOfMemory   = 2
	Deinitialized = 4
)

// finalCodes are those after which, by the driver's documentation, no work succeeds in the process;
// and those of a driver that is shutting down (4) and of damaged memory (214).
var finalCodes = []int{4, 214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911}

// IsFinal reports whether the context is of no more use.
func (e *Error) IsFinal() bool { return slices.Contains(finalCodes, e.Code) }

func (d *Driver) check(code C.result) error {
	if code == 0 {
		return nil
	}
	var name, text *C.char
	C.brood_cuda_explain(d.functions, code, &name, &text)
	if name == nil || text == nil {
		return &Error{int(code), "no name", "an error that the driver cannot explain"}
	}
	return &Error{int(code), C.GoString(name), C.GoString(text)}
}

// Device is a GPU.
type Device struct {
	driver *Driver
	handle C.int

	Name        string
	MemoryBytes uint64

	// Major and Minor are its compute capability.
	Major, Minor                          int
	UUID                                  [16]byte
	Multiprocessors, ClockKHz, CacheBytes int
	MaxThreads                            int
	MaxBlock, MaxGrid                     [3]int
	// SharedBytes is what any thread block may have, and OptInSharedBytes what a function may ask for.
	SharedBytes, OptInSharedBytes int
}

// Device describes one of the driver's GPUs.
func (d *Driver) Device(ordinal int) (*Device, error) {
	var handle C.int
	var memory C.size_t
	var uuid [16]byte
	name := make([]byte, 256)
	if err := d.check(C.brood_cuda_device(d.functions, C.int(ordinal), &handle, chars(name), C.int(len(name)), (*C.uint8_t)(&uuid[0]), &memory)); err != nil {
		return nil, err
	}
	g := &Device{driver: d, handle: handle, Name: goString(name), UUID: uuid, MemoryBytes: uint64(memory)}
	for attribute, field := range map[C.int]*int{ // by CUdevice_attribute
		1: &g.MaxThreads, 2: &g.MaxBlock[0], 3: &g.MaxBlock[1], 4: &g.MaxBlock[2],
		5: &g.MaxGrid[0], 6: &g.MaxGrid[1], 7: &g.MaxGrid[2], 8: &g.SharedBytes, 13: &g.ClockKHz,
		16: &g.Multiprocessors, 38: &g.CacheBytes, 75: &g.Major, 76: &g.Minor, 97: &g.OptInSharedBytes,
	} {
		var value C.int
		if err := d.check(C.brood_cuda_device_attribute(d.functions, handle, attribute, &value)); err != nil {
			return nil, err
		}
		*field = int(value)
	}
	return g, nil
}

func chars(buffer []byte) *C.char { return (*C.char)(pointer(buffer)) }

func pointer(buffer []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(buffer)) }

// cString returns a zero-terminated copy of text in Go's memory, for a call that does not keep it.
func cString(text string) *C.char { return chars([]byte(text + "\x00")) }

func goString(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}
