// Package llvm is a thin binding of LLVM's C API. It holds only what Brood calls.
//
// Its types are comparable handles whose zero value is LLVM's null.
package llvm

/*
#cgo CFLAGS: -I/usr/lib/llvm-22/include
#cgo LDFLAGS: -L/usr/lib/llvm-22/lib -lLLVM-22
#include <llvm-c/Core.h>
*/
import "C"

import "unsafe"

// unnamed is the name of every instruction that a Builder makes.
var unnamed = C.CString("")

// cString returns a zero-terminated copy of text in Go's memory, for a call that does not keep it.
func cString(text string) *C.char {
	data, _ := view(text + "\x00")
	return data
}

// view passes text to a function that takes a pointer and a length and keeps neither.
func view(text string) (*C.char, C.size_t) {
	return (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.size_t(len(text))
}

// takeMessage frees a message that LLVM allocated and returns its text.
func takeMessage(message *C.char) string {
	defer C.LLVMDisposeMessage(message)
	return C.GoString(message)
}

func boolean(value bool) C.LLVMBool {
	if value {
		return 1
	}
	return 0
}

func valueRefs(values []Value) (*C.LLVMValueRef, C.uint) {
	return (*C.LLVMValueRef)(unsafe.Pointer(unsafe.SliceData(values))), C.uint(len(values))
}

func typeRefs(types []Type) (*C.LLVMTypeRef, C.uint) {
	return (*C.LLVMTypeRef)(unsafe.Pointer(unsafe.SliceData(types))), C.uint(len(types))
}
