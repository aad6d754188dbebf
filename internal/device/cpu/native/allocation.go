package native

/*
#cgo nocallback brood_allocate_buffer
#cgo nocallback brood_deallocate
#include "runtime.h"
*/
import "C"

import "unsafe"

// Allocation is what it takes to free the memory of a buffer. The zero value stands for none.
type Allocation struct{ allocation C.struct_brood_allocation }

// Allocate returns aligned memory between guard pages, or nil.
func Allocate(size uint64) ([]byte, Allocation) {
	allocation := C.brood_allocate_buffer(C.uint64_t(size))
	if allocation.start == nil {
		return nil, Allocation{}
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(allocation.start)), size), Allocation{allocation}
}

// Free gives the memory back.
func (a Allocation) Free() { C.brood_deallocate(a.allocation) }
