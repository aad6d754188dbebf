package capi

// #include <stdio.h>
import "C"

import (
	"io"
	"unsafe"
)

// hostOutput is the C library's standard output, so that what kernels print keeps its place among
// what the host prints.
type hostOutput struct{}

func (hostOutput) Write(bytes []byte) (int, error) {
	written := int(C.fwrite(unsafe.Pointer(unsafe.SliceData(bytes)), 1, C.size_t(len(bytes)), C.stdout))
	if C.fflush(C.stdout) != 0 || written < len(bytes) {
		return written, io.ErrShortWrite
	}
	return written, nil
}
