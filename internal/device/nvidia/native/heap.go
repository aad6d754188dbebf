package native

// #include <stdlib.h>
import "C"

import "unsafe"

// AllocateOnHost returns memory that is aligned for any OpenCL type, or nil. It comes from the C heap,
// since a host can hold more views of buffers than a process can have mappings.
func AllocateOnHost(size uint64) []byte {
	const alignment = 128
	start := C.aligned_alloc(alignment, C.size_t((size+alignment-1)&^(alignment-1)))
	if start == nil {
		return nil
	}
	return unsafe.Slice((*byte)(start), size)
}

// FreeOnHost takes what AllocateOnHost returned.
func FreeOnHost(bytes []byte) { C.free(unsafe.Pointer(unsafe.SliceData(bytes))) }
