package capi

// #include "opencl.h"
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// object is the part of everything that has a handle and a reference count.
type object struct {
	address unsafe.Pointer
	self    owner
	cell    any // self again, as the table of handles keeps it

	references atomic.Int32 // the host's
	// users adds to the references the objects and callbacks that depend on this one. The handle
	// lives until there is none.
	users atomic.Int32
}

// owner embeds an object.
type owner interface {
	// destroy lets go of all that the owner holds.
	destroy()
}

// publish gives the owner a handle with one reference, or destroys it and ends the call.
func (o *object) publish(self owner) unsafe.Pointer {
	o.self, o.cell = self, self
	o.references.Store(1)
	o.users.Store(1)
	var err error
	if o.address, err = handles.Add(&o.cell); err != nil {
		self.destroy()
		refuse(C.CL_OUT_OF_HOST_MEMORY)
	}
	return o.address
}

// lookUp returns the owner of a handle, or ends the call if it is dead or of another kind.
func lookUp[T any](address unsafe.Pointer, invalid C.cl_int) T {
	found, ok := handles.Get(address).(T)
	require(ok, invalid)
	return found
}

// addUnlessZero changes a count that has not run out, and returns what it was.
func addUnlessZero(count *atomic.Int32, change int32) int32 {
	for {
		before := count.Load()
		if before == 0 || count.CompareAndSwap(before, before+change) {
			return before
		}
	}
}

// tryHold adds a user, unless another thread has just destroyed the object.
func (o *object) tryHold() bool { return addUnlessZero(&o.users, 1) > 0 }

func (o *object) hold(invalid C.cl_int) { require(o.tryHold(), invalid) }

func (o *object) drop() {
	if o.users.Add(-1) == 0 {
		handles.Remove(o.address)
		o.self.destroy()
	}
}

func (o *object) retain(invalid C.cl_int) {
	o.hold(invalid)
	o.references.Add(1)
}

// release refuses one release too many, which would take the object from under its other users.
func (o *object) release(invalid C.cl_int) {
	require(addUnlessZero(&o.references, -1) > 0, invalid)
	o.drop()
}

func (o *object) referenceCount() []byte { return bytesOf(C.cl_uint(o.references.Load())) }
