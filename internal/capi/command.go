package capi

// #include "opencl.h"
import "C"

import "brood/internal/runtime/core"

// command holds the arguments that every clEnqueue call takes.
type command struct {
	kind     C.cl_command_type
	queue    *hostQueue
	after    []*core.Event
	event    *C.cl_event
	blocking C.cl_bool
	// point takes the place of event where the command is recorded.
	point *C.cl_sync_point_khr
}

func newCommand(kind C.cl_command_type, queue C.cl_command_queue, waitCount C.cl_uint, waitList, event *C.cl_event) command {
	q := hostQueueOf(queue)
	after := eventsOf(list(waitList, waitCount, C.CL_INVALID_EVENT_WAIT_LIST), C.CL_INVALID_EVENT_WAIT_LIST)
	return command{kind: kind, queue: q, after: after, event: event}
}

func (c command) blockingIf(blocking C.cl_bool) command {
	c.blocking = blocking
	return c
}

// enqueued takes the core's result. It waits if the call blocks, and gives the host its event.
func (c command) enqueued(e *core.Event, err error) {
	c.queue.context.check(err)
	if c.blocking != C.CL_FALSE {
		c.queue.context.check(e.Wait())
	}
	if c.point != nil {
		*c.point = C.cl_sync_point_khr(e.Point())
	}
	if c.event != nil {
		c.queue.hold(C.CL_INVALID_COMMAND_QUEUE)
		event := &clEvent{core: e, kind: c.kind, context: c.queue.context, queue: c.queue}
		*c.event = C.cl_event(event.publish(event))
	} else {
		e.Forget()
	}
}

//export broodEnqueueMarkerWithWaitList
func broodEnqueueMarkerWithWaitList(queue C.cl_command_queue, waitCount C.cl_uint, waitList, event *C.cl_event) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_MARKER, queue, waitCount, waitList, event)
	c.enqueued(c.queue.core.Marker(c.after))
	return
}

//export broodEnqueueBarrierWithWaitList
func broodEnqueueBarrierWithWaitList(queue C.cl_command_queue, waitCount C.cl_uint, waitList, event *C.cl_event) (status C.cl_int) {
	defer answer(&status)
	newCommand(C.CL_COMMAND_BARRIER, queue, waitCount, waitList, event).barrier()
	return
}

func (c command) barrier() { c.enqueued(c.queue.core.Barrier(c.after)) }

//export broodEnqueueMarker
func broodEnqueueMarker(queue C.cl_command_queue, event *C.cl_event) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_MARKER, queue, 0, nil, event)
	require(event != nil, C.CL_INVALID_VALUE)
	c.enqueued(c.queue.core.Marker(nil))
	return
}

//export broodEnqueueBarrier
func broodEnqueueBarrier(queue C.cl_command_queue) C.cl_int {
	return broodEnqueueBarrierWithWaitList(queue, 0, nil, nil)
}

//export broodEnqueueWaitForEvents
func broodEnqueueWaitForEvents(queue C.cl_command_queue, count C.cl_uint, events *C.cl_event) (status C.cl_int) {
	defer answer(&status)
	c := newCommand(C.CL_COMMAND_BARRIER, queue, 0, nil, nil)
	c.enqueued(c.queue.core.Barrier(eventsOf(nonEmptyList(events, count), C.CL_INVALID_EVENT)))
	return
}
