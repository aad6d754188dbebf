package native

/*
#cgo noescape brood_pool_start
#cgo nocallback brood_pool_start
#cgo noescape brood_pool_run
#cgo nocallback brood_pool_run
#cgo noescape brood_choose_local_size
#cgo nocallback brood_choose_local_size
#cgo noescape brood_work
#cgo nocallback brood_work
#cgo noescape brood_help
#cgo nocallback brood_help
#include <stdlib.h>
#include "runtime.h"

static const char *kernel_name(uint64_t kernel) {
    return kernel ? ((const struct brood_kernel *)kernel)->name : NULL;
}
*/
import "C"

import (
	"time"
	"unsafe"

	"brood/internal/device"
)

// Pool schedules launches on a fixed number of worker slots. It has no threads of its own: each slot needs
// a worker that calls Work.
type Pool struct {
	pool *C.struct_brood_pool
}

// NewPool makes a pool in which at most maxSpinners idle workers stay awake for a moment, and
// no work-group has more than maxFrameBytes of memory. It fails only for lack of memory.
func NewPool(slots, maxSpinners int, maxFrameBytes uint64) (Pool, bool) {
	pool := C.brood_pool_create(C.uint32_t(slots), C.uint32_t(maxSpinners), C.uint64_t(maxFrameBytes))
	return Pool{pool}, pool != nil
}

// Close waits until the pool is idle and makes every Work return.
func (p Pool) Close() { C.brood_pool_close(p.pool) }

// Free releases a pool that has no workers.
func (p Pool) Free() { C.brood_pool_free(p.pool) }

// NewQueue returns the memory of a device queue, for Free to release, or nil for lack of memory.
func (p Pool) NewQueue(profiling bool) []byte {
	queue := C.brood_queue_create(p.pool, C.bool(profiling))
	if queue == nil {
		return nil
	}
	return unsafe.Slice((*byte)(queue), 1)
}

// ChooseLocalSize implements the method of device.Kernel.
func (p Pool) ChooseLocalSize(kernel Kernel, global [3]uint64, uniform bool) [3]uint64 {
	extent := C.struct_brood_range{global: toSizes(global)}
	C.brood_choose_local_size(p.pool, kernel.descriptor, C.bool(uniform), &extent)
	return fromSizes(extent.local)
}

func toSizes(s [3]uint64) [3]C.uint64_t {
	return [3]C.uint64_t{C.uint64_t(s[0]), C.uint64_t(s[1]), C.uint64_t(s[2])}
}

func fromSizes(s [3]C.uint64_t) [3]uint64 {
	return [3]uint64{uint64(s[0]), uint64(s[1]), uint64(s[2])}
}

// Request is a launch by the host. It is within the runtime's limits.
type Request struct {
	// Ticket comes back in the Outcome.
	Ticket    uint64
	Kernel    Kernel
	Range     *device.Range
	Arguments []byte
	// LocalOffsets are the places in Arguments that hold the size of a local buffer.
	LocalOffsets []uint64
	DefaultQueue uint64
	Place        device.Place
	// Brief is set when the launch is expected to end before another worker could usefully join.
	Brief bool
	// LeavesCore keeps one worker out, so that the compiler has a core.
	LeavesCore bool
}

// Start copies a request and schedules it. It fails only for lack of memory.
func (p Pool) Start(r *Request) bool {
	var request C.struct_brood_request
	arguments, offsets := r.translate(&request)
	return bool(C.brood_pool_start(p.pool, &request, arguments, offsets))
}

// Replace tells a launch that better code is being made, or is not, or gives it that code.
func (p Pool) Replace(ticket uint64, isBeingMade bool, successor Kernel) {
	C.brood_pool_replace(p.pool, C.uint64_t(ticket), C.bool(isBeingMade), successor.descriptor)
}

// Run runs a straight kernel on the calling thread, unless another thread is doing so or this one cannot.
func (p Pool) Run(r *Request, outcome *Outcome) (ran bool) {
	var request C.struct_brood_request
	var end C.struct_brood_outcome
	arguments, offsets := r.translate(&request)
	if ran = bool(C.brood_pool_run(p.pool, &request, arguments, offsets, &end)); ran {
		outcome.read(&end)
	}
	return ran
}

func (r *Request) translate(to *C.struct_brood_request) (arguments *C.char, localOffsets *C.uint64_t) {
	to.ticket, to.default_queue = C.uint64_t(r.Ticket), C.uint64_t(r.DefaultQueue)
	to.leaves_core = C.bool(r.LeavesCore)
	to.host_queue, to.number = C.uint64_t(r.Place.Queue), C.uint64_t(r.Place.Number)
	to.kernel = C.uint64_t(uintptr(unsafe.Pointer(r.Kernel.descriptor)))
	to._range.dimensions = C.uint64_t(r.Range.Dimensions)
	for d := range r.Range.Global {
		to._range.offset[d], to._range.global[d], to._range.local[d] =
			C.uint64_t(r.Range.Offset[d]), C.uint64_t(r.Range.Global[d]), C.uint64_t(r.Range.Local[d])
	}
	to.argument_bytes, to.local_count, to.brief = C.uint64_t(len(r.Arguments)), C.uint64_t(len(r.LocalOffsets)), C.bool(r.Brief)
	return (*C.char)(unsafe.Pointer(unsafe.SliceData(r.Arguments))), (*C.uint64_t)(unsafe.SliceData(r.LocalOffsets))
}

// Failure is why a launch failed.
type Failure int

// The failures.
const (
	NoFailure     Failure = C.BROOD_NO_FAILURE
	Diverged      Failure = C.BROOD_DIVERGED
	NoMemory      Failure = C.BROOD_NO_MEMORY
	EventFailed   Failure = C.BROOD_EVENT_FAILED
	EventNeverSet Failure = C.BROOD_EVENT_NEVER_SET
	Faulted       Failure = C.BROOD_FAULTED
	ChildRefused  Failure = C.BROOD_CHILD_REFUSED
	Cancelled     Failure = C.BROOD_CANCELLED
)

// Advice is a set of things that the user should hear of.
type Advice uint32

// The pieces of advice.
const (
	NoDefaultQueue Advice = C.BROOD_NO_DEFAULT_QUEUE
	QueueWasFull   Advice = C.BROOD_QUEUE_WAS_FULL
	PrintfWasFull  Advice = C.BROOD_PRINTF_WAS_FULL
)

// Outcome is how a request ended, with all its descendants.
type Outcome struct {
	Ticket         uint64
	Started, Ended time.Duration
	// Slots is how many shared the request's own groups.
	Slots    int
	Children uint64
	Advice   Advice

	Failure Failure
	// FailedKernel is empty if a marker failed.
	FailedKernel string
	FailedGroup  [3]uint64
	// FirstItem and LastItem bound that group if the runtime may have joined it from several. Otherwise they are zero.
	FirstItem, LastItem [3]uint64
	// Fault goes with Faulted. FrameBytes goes with NoMemory, if that was for a work-group.
	Fault      Fault
	FrameBytes uint64
	// Refusal goes with ChildRefused, unless there was no memory for it.
	Refusal *Refusal

	// Printed holds records for printf.Write. Unless it is nil, the caller must Free it.
	Printed []byte
}

// HasWords reports whether there is output or advice for the user.
func (o *Outcome) HasWords() bool { return o.Printed != nil || o.Advice != 0 }

func (o *Outcome) read(from *C.struct_brood_outcome) {
	o.Ticket, o.Started, o.Ended = uint64(from.ticket), time.Duration(from.started), time.Duration(from.ended)
	o.Slots, o.Children, o.Advice = int(from.slots), uint64(from.children), Advice(from.advice)
	o.Printed = unsafe.Slice((*byte)(from.printed), from.printed_bytes)
	if o.Failure = Failure(from.failure); o.Failure != NoFailure {
		o.FailedKernel = C.GoString(C.kernel_name(from.failed_kernel))
		o.FailedGroup, o.FirstItem, o.LastItem = fromSizes(from.failed_group), fromSizes(from.first_item), fromSizes(from.last_item)
		o.Fault, o.FrameBytes = faultOf(&from.fault), uint64(from.frame_bytes)
		o.Refusal = takeRefusal(from.refusal)
	}
}

// Refusal is what native code knows of a refused child.
type Refusal struct {
	device.Refusal
	// Call is an address in the calling instruction.
	Call uint64
}

func takeRefusal(from *C.struct_brood_refusal) *Refusal {
	if from == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(from))
	extent := &from._range
	return &Refusal{Call: uint64(from.call), Refusal: device.Refusal{
		Code: int(from.code), Block: C.GoString(C.kernel_name(from.kernel)), LocalBytes: uint64(from.local_bytes),
		Range: device.Range{
			Dimensions: int(extent.dimensions), Offset: fromSizes(extent.offset), Global: fromSizes(extent.global), Local: fromSizes(extent.local),
		},
	}}
}

func outcomeOf(from *C.struct_brood_outcome) (outcome Outcome) {
	outcome.read(from)
	return outcome
}

// Work is the life of the worker of one slot. It returns when the pool closes.
func (p Pool) Work(slot int, deliver func(Outcome)) {
	var outcome C.struct_brood_outcome
	for first := true; ; first = false {
		if C.brood_work(p.pool, C.uint32_t(slot), C.bool(first), &outcome) == C.BROOD_TURN_CLOSED {
			return
		}
		deliver(outcomeOf(&outcome))
	}
}

// maxIdleTurns is how many turns in a row a helper may find nothing to do, at about 10 µs each.
const maxIdleTurns = 20

// Help runs the awaited launches in the slot of a sleeping worker, if there is one, until finished reports
// true or nothing has come up for a while. It gives the slot back early, and reports that, if others need it.
func (p Pool) Help(awaited device.Awaited, finished func() bool, deliver func(Outcome)) (displaced bool) {
	slot := C.brood_borrow_slot(p.pool, C.struct_brood_awaited{
		host_queue: C.uint64_t(awaited.Queue), first: C.uint64_t(awaited.First), last: C.uint64_t(awaited.Last),
	})
	if slot == nil {
		return false
	}
	defer C.brood_return_slot(slot)
	var outcome C.struct_brood_outcome
	for idle := 0; idle < maxIdleTurns && !finished(); {
		switch C.brood_help(slot, &outcome) {
		case C.BROOD_TURN_IDLE:
			idle++
		case C.BROOD_TURN_DECLINED:
			return true
		case C.BROOD_TURN_FINISHED:
			deliver(outcomeOf(&outcome))
			idle = 0
		default:
			idle = 0
		}
	}
	return false
}
