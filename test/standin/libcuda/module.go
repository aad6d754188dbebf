package main

import "C"

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"brood/test/standin/driver"
	"brood/test/standin/machine"
)

//export cuModuleLoadDataEx
func cuModuleLoadDataEx(module *uintptr, image *C.char, count C.uint, options *C.int, values *uintptr) C.int {
	const errorLog, errorLogSize = 5, 6 // of CUjit_option
	if image == nil || count > 0 && (options == nil || values == nil) {
		return invalid("a pointer is null")
	}
	names, settings := unsafe.Slice(options, count), unsafe.Slice(values, count)
	if slices.ContainsFunc(names, func(name C.int) bool { return name != errorLog && name != errorLogSize }) {
		return invalid(fmt.Sprint("the stand-in does not know all of the options ", names))
	}
	handle, err := thread().LoadModule(C.GoString(image))
	if log, size := slices.Index(names, errorLog), slices.Index(names, errorLogSize); log >= 0 && size >= 0 && uint32(settings[size]) > 0 {
		var text string
		if failure, failed := errors.AsType[*driver.Error](err); failed {
			text = failure.Detail
		}
		settings[size] = uintptr(putText(*(*unsafe.Pointer)(unsafe.Pointer(&settings[log])), int(uint32(settings[size])), text))
	}
	return give(module, uintptr(handle), err)
}

//export cuModuleUnload
func cuModuleUnload(module uintptr) C.int {
	return result(thread().UnloadModule(driver.Handle(module)))
}

//export cuModuleGetFunction
func cuModuleGetFunction(function *uintptr, module uintptr, name *C.char) C.int {
	handle, err := thread().Function(driver.Handle(module), C.GoString(name))
	return give(function, uintptr(handle), err)
}

//export cuModuleGetGlobal_v2
func cuModuleGetGlobal_v2(address, size *uint64, module uintptr, name *C.char) C.int {
	start, bytes, err := thread().Variable(driver.Handle(module), C.GoString(name))
	*optional(size) = bytes
	return give(optional(address), start, err)
}

//export cuFuncGetAttribute
func cuFuncGetAttribute(value *C.int, attribute C.int, function uintptr) C.int {
	answer, err := thread().FunctionAttribute(int(attribute), driver.Handle(function))
	return give(value, C.int(answer), err)
}

//export cuFuncSetAttribute
func cuFuncSetAttribute(function uintptr, attribute, value C.int) C.int {
	return result(thread().SetFunctionAttribute(driver.Handle(function), int(attribute), int(value)))
}

//export cuLaunchKernel
func cuLaunchKernel(function uintptr, blocksX, blocksY, blocksZ, threadsX, threadsY, threadsZ, shared C.uint,
	stream, parameters, extra uintptr,
) C.int {
	launch := machine.Launch{
		Blocks:        [3]int{int(blocksX), int(blocksY), int(blocksZ)},
		Threads:       [3]int{int(threadsX), int(threadsY), int(threadsZ)},
		DynamicShared: uint64(shared),
	}
	arguments := oneByOne(parameters)
	if extra != 0 {
		if parameters != 0 {
			return invalid("the arguments are given twice")
		}
		arguments = inOneBuffer(extra)
	}
	return result(thread().Launch(driver.Handle(function), launch, arguments, driver.Handle(stream)))
}

// peek reads the host's memory so that a bad pointer is an error rather than a crash.
func peek(into []byte, address uintptr) error {
	if len(into) == 0 {
		return nil
	}
	local := []unix.Iovec{{Base: &into[0], Len: uint64(len(into))}}
	read, err := unix.ProcessVMReadv(os.Getpid(), local, []unix.RemoteIovec{{Base: address, Len: len(into)}}, 0)
	if read != len(into) {
		return errors.Join(fmt.Errorf("cannot read %d bytes at %#x", len(into), address), err)
	}
	return nil
}

func peekWords(address uintptr, count int) ([]uintptr, error) {
	words := make([]uintptr, count+1)
	return words[:count], peek(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), count*8), address)
}

func oneByOne(list uintptr) driver.Arguments {
	return func(layout []machine.Parameter, size uint64) ([]byte, error) {
		pointers, err := peekWords(list, len(layout))
		buffer := make([]byte, size)
		for i := 0; err == nil && i < len(layout); i++ {
			err = peek(buffer[layout[i].Offset:][:layout[i].Size], pointers[i])
		}
		return buffer, err
	}
}

func inOneBuffer(extra uintptr) driver.Arguments {
	const end, bufferPointer, bufferSize = 0, 1, 2 // CU_LAUNCH_PARAM_*
	return func([]machine.Parameter, uint64) ([]byte, error) {
		list, err := peekWords(extra, 5)
		if err != nil || list[0] != bufferPointer || list[2] != bufferSize || list[4] != end {
			return nil, errors.New("the extra options are not a buffer and its size")
		}
		size, err := peekWords(list[3], 1)
		if err != nil {
			return nil, err
		}
		buffer := make([]byte, min(size[0], 1<<20))
		return buffer, peek(buffer, list[1])
	}
}
