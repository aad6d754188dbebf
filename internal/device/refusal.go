package device

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// The codes of OpenCL C with which a device refuses a child.
const (
	codeOutOfResources  = -5
	codeInvalidArgSize  = -51
	codeInvalidWaitList = -57
	codeNoEvent         = -100
	codeInvalidQueue    = -102
	codeInvalidRange    = -160
	codeQueueFull       = -161
)

// Refusal is a call of enqueue_kernel or enqueue_marker that failed, and whose result the kernel ignored.
type Refusal struct {
	// Code is the result that a program built with -g would have got.
	Code int
	// Block is empty for a marker.
	Block string
	// Range is as the kernel gave it, so it may be invalid.
	Range Range
	// LocalBytes is the local memory that the child asked for.
	LocalBytes      uint64
	HasDefaultQueue bool
	// Line is the place of the call, if that is known.
	Line string
}

// ChildLimits are what a device allows one child, and all that are pending.
type ChildLimits struct {
	GroupItems, LocalBytes, LaunchBytes, QueueBytes uint64
}

// Err puts the refusal in words.
func (r Refusal) Err(limits ChildLimits) error {
	call := "enqueue_marker refused a marker"
	if r.Block != "" {
		call = "enqueue_kernel refused child " + r.Block
	}
	if r.Line != "" {
		call += " at " + r.Line
	}
	return errors.New(call + ", and its result is ignored: " + r.reason(limits))
}

func (r Refusal) reason(limits ChildLimits) string {
	switch r.Code {
	case codeInvalidQueue:
		if !r.HasDefaultQueue {
			return noDefaultQueue
		}
		return "its queue is null, or is no device queue"
	case codeInvalidWaitList:
		return "its wait list is not valid; it must hold as many events as its count says, none of them null or released, and a marker needs at least one"
	case codeInvalidArgSize:
		return "one of its local buffers has a size of 0"
	case codeInvalidRange:
		return rangeProblem(r.Range, limits.GroupItems)
	case codeOutOfResources:
		if r.LocalBytes > limits.LocalBytes {
			return fmt.Sprintf("it needs %d bytes of local memory, and can have %d", r.LocalBytes, limits.LocalBytes)
		}
		return fmt.Sprintf("its captures and wait list take more than the %d bytes that one launch can have; put the data in a buffer", limits.LaunchBytes)
	case codeQueueFull:
		return "the device queue is full, as " + fullQueue(limits.QueueBytes)
	case codeNoEvent:
		return "the device is out of events; call release_event on each event that is no longer needed"
	default:
		return "its flags are none of CLK_ENQUEUE_FLAGS_NO_WAIT, CLK_ENQUEUE_FLAGS_WAIT_KERNEL and CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP"
	}
}

func rangeProblem(r Range, maxGroupItems uint64) string {
	if r.Dimensions < 1 || r.Dimensions > len(r.Global) {
		// Under -cl-uniform-work-group-size, the library takes the dimensions from a range that it must refuse.
		for d, size := range r.Local {
			if r.Dimensions == 0 && size != 0 && r.Global[d]%size != 0 {
				return fmt.Sprintf("its local size %d does not divide its global size %d, as -cl-uniform-work-group-size demands", size, r.Global[d])
			}
		}
		return "its range is not valid; make it with ndrange_1D, ndrange_2D or ndrange_3D, and no local size of 0"
	}
	global, local := r.Global[:r.Dimensions], r.Local[:r.Dimensions]
	switch {
	case slices.Min(local) == 0 && slices.Max(local) > 0:
		return fmt.Sprintf("its local size %s is 0 in only some dimensions", sizeText(local))
	case productExceeds(local, maxGroupItems):
		return fmt.Sprintf("its work-group of %s items is too large; it can have %d", sizeText(local), maxGroupItems)
	default:
		return fmt.Sprintf("its range of %s items from offset %s is too large", sizeText(global), sizeText(r.Offset[:r.Dimensions]))
	}
}

func productExceeds(sizes []uint64, limit uint64) bool {
	product := uint64(1)
	for _, size := range sizes {
		var high uint64
		if high, product = bits.Mul64(product, size); high != 0 {
			return true
		}
	}
	return product > limit
}

func sizeText(sizes []uint64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", "x")
}
