// Libcuda is a stand-in for NVIDIA's libcuda.so.1, for tests on machines with no GPU. It is built
// with -buildmode=c-shared, and only translates between C and package driver.
package main

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include <stdlib.h>
#include "signals.h"
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"brood/test/standin/driver"
)

func main() {}

func init() { C.standin_return_signals() }

// getenv sees the host's changes to its environment, which Go's own copy does not.
func getenv(name string) (string, bool) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	value := C.getenv(text)
	return C.GoString(value), value != nil
}

func number(name string, usual int) int {
	text, _ := getenv(name)
	value, _ := strconv.Atoi(text)
	return cmp.Or(value, usual)
}

var theDriver = sync.OnceValue(func() *driver.Driver {
	visible, restricted := getenv("CUDA_VISIBLE_DEVICES")
	return driver.New(driver.Options{
		Version:        number("STANDIN_DRIVER_VERSION", 12040),
		Capability:     number("STANDIN_CAPABILITY", 80),
		MemoryBytes:    uint64(number("STANDIN_MEMORY_MIB", 8<<10)) << 20,
		Seed:           uint64(number("STANDIN_SEED", 0)),
		MaxPinnedBytes: uint64(number("STANDIN_PINNED_KIB", 0)) << 10,
		Record:         func(call string, bytes uint64) { appendLine("STANDIN_CALL_LOG", call, bytes) },
		NoDevice:       restricted && visible == "",
	})
})

func thread() *driver.Thread { return theDriver().Thread(unix.Gettid()) }

// details holds the words of the last error with each code, for cuGetErrorString.
var details sync.Map

func result(err error) C.int {
	failure, failed := errors.AsType[*driver.Error](err)
	if !failed {
		return C.int(driver.Success)
	}
	details.Store(failure.Code, failure.Detail)
	if failure.Code.IsMisuse() {
		appendLine("STANDIN_MISUSE_LOG", failure)
	}
	return C.int(failure.Code)
}

// appendLine writes to the file that a variable names, if it names one.
func appendLine(variable string, words ...any) {
	if path, _ := getenv(variable); path != "" {
		if log, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			fmt.Fprintln(log, words...)
			log.Close()
		}
	}
}

func invalid(detail string) C.int {
	return result(&driver.Error{Code: driver.InvalidValue, Detail: detail})
}

// give stores the answer of a call that has succeeded.
func give[T any](to *T, value T, err error) C.int {
	if to == nil {
		return invalid("the pointer for the answer is null")
	}
	if err == nil {
		*to = value
	}
	return result(err)
}

// giveText hands out a string that lasts, as the driver's do.
func giveText(to **C.char, code driver.Code, text string) C.int {
	if code.Name() == "" {
		return invalid("no such result")
	}
	return give(to, C.CString(text), nil)
}

// putText fills a buffer with as much of a string as fits, and returns how much that is.
func putText(to unsafe.Pointer, size int, text string) int {
	buffer := unsafe.Slice((*byte)(to), size)
	length := copy(buffer[:size-1], text)
	buffer[length] = 0
	return length
}

//export cuGetErrorName
func cuGetErrorName(code C.int, name **C.char) C.int {
	return giveText(name, driver.Code(code), driver.Code(code).Name())
}

//export cuGetErrorString
func cuGetErrorString(code C.int, text **C.char) C.int {
	detail, _ := details.LoadOrStore(driver.Code(code), "no detail")
	return giveText(text, driver.Code(code), fmt.Sprint("the stand-in says: ", detail))
}

//export cuInit
func cuInit(flags C.uint) C.int { return result(theDriver().Init(uint32(flags))) }

//export cuDriverGetVersion
func cuDriverGetVersion(version *C.int) C.int {
	return give(version, C.int(theDriver().Version()), nil)
}

//export cuDeviceGetCount
func cuDeviceGetCount(count *C.int) C.int { return give(count, 1, theDriver().CheckDevice(0)) }

//export cuDeviceGet
func cuDeviceGet(device *C.int, ordinal C.int) C.int {
	return give(device, ordinal, theDriver().CheckDevice(int(ordinal)))
}

//export cuDeviceGetUuid
func cuDeviceGetUuid(uuid unsafe.Pointer, device C.int) C.int {
	*(*[16]byte)(uuid) = [16]byte{'s', 't', 'a', 'n', 'd', '-', 'i', 'n', byte(device)}
	return result(theDriver().CheckDevice(int(device)))
}

//export cuDeviceGetName
func cuDeviceGetName(name unsafe.Pointer, size, device C.int) C.int {
	if name == nil || size < 1 {
		return invalid("there is no room for the name")
	}
	putText(name, int(size), driver.DeviceName)
	return result(theDriver().CheckDevice(int(device)))
}

//export cuDeviceGetAttribute
func cuDeviceGetAttribute(value *C.int, attribute, device C.int) C.int {
	answer, err := theDriver().DeviceAttribute(int(attribute), int(device))
	return give(value, C.int(answer), err)
}
