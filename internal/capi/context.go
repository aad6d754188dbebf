package capi

// #include "callback.h"
import "C"

import (
	"slices"
	"sync"
	"unsafe"

	"brood/internal/runtime/core"
)

type clContext struct {
	object
	core       *core.Context
	properties []C.cl_context_properties
	callback   C.context_callback
	userData   unsafe.Pointer
	parts      []*subDevice // which it keeps alive

	mutex        sync.Mutex
	destructors  []func()
	deviceQueues map[*core.DeviceQueue]*deviceQueue
}

func contextOf(handle C.cl_context) *clContext {
	return lookUp[*clContext](unsafe.Pointer(handle), C.CL_INVALID_CONTEXT)
}

// held returns the context with one more user.
func (c *clContext) held() *clContext {
	c.hold(C.CL_INVALID_CONTEXT)
	return c
}

func (c *clContext) destroy() {
	for _, destructor := range slices.Backward(c.destructors) {
		destructor()
	}
	for _, part := range c.parts {
		part.drop()
	}
}

// notify passes words to the host's callback, whose data lasts no longer than the context.
func (c *clContext) notify(message string) (heard bool) {
	if heard = c.callback != nil && c.tryHold(); heard {
		defer c.drop()
		C.call_context(c.callback, (*C.char)(unsafe.Pointer(&text(message)[0])), c.userData)
	}
	return heard
}

// notifyOrPrint is for words that no call returns a code for. A command may outlive its context.
func (c *clContext) notifyOrPrint(message string) {
	if !c.notify(message) {
		core.PrintNotice(message)
	}
}

// check ends the call if the core has refused it. The reason goes to the context's callback.
func (c *clContext) check(err error) {
	if err != nil {
		c.notify(err.Error())
		refuse(codeOf(err))
	}
}

//export broodCreateContext
func broodCreateContext(properties *C.cl_context_properties, deviceCount C.cl_uint, deviceList *C.cl_device_id,
	callback C.context_callback, userData unsafe.Pointer, status *C.cl_int,
) C.cl_context {
	defer answer(status)
	values, copied := readProperties(properties, C.CL_INVALID_PROPERTY, C.CL_CONTEXT_PLATFORM, C.CL_CONTEXT_INTEROP_USER_SYNC)
	if named, ok := values[C.CL_CONTEXT_PLATFORM]; ok {
		require(uintptr(named) == uintptr(unsafe.Pointer(platform)), C.CL_INVALID_PLATFORM)
	}
	userSync := values[C.CL_CONTEXT_INTEROP_USER_SYNC]
	require(userSync == C.CL_FALSE || userSync == C.CL_TRUE, C.CL_INVALID_PROPERTY)
	require(callback != nil || userData == nil, C.CL_INVALID_VALUE)
	members := each(nonEmptyList(deviceList, deviceCount), deviceOf)

	c := &clContext{properties: copied, callback: callback, userData: userData, deviceQueues: map[*core.DeviceQueue]*deviceQueue{}}
	options := core.ContextOptions{Output: hostOutput{}}
	if callback != nil {
		options.Notify = c.notifyOrPrint
	}
	c.users.Store(1) // so that the callback already hears what the core has to say
	var err error
	c.core, err = core.NewContext(members, options)
	c.check(err)
	for _, part := range each(members, asSubDevice) {
		if part != nil && part.tryHold() {
			c.parts = append(c.parts, part)
		}
	}
	return C.cl_context(c.publish(c))
}

//export broodRetainContext
func broodRetainContext(handle C.cl_context) (status C.cl_int) {
	defer answer(&status)
	contextOf(handle).retain(C.CL_INVALID_CONTEXT)
	return
}

//export broodReleaseContext
func broodReleaseContext(handle C.cl_context) (status C.cl_int) {
	defer answer(&status)
	contextOf(handle).release(C.CL_INVALID_CONTEXT)
	return
}

//export broodSetContextDestructorCallback
func broodSetContextDestructorCallback(handle C.cl_context, callback C.context_destructor_callback, userData unsafe.Pointer) (status C.cl_int) {
	defer answer(&status)
	c := contextOf(handle).held()
	defer c.drop()
	require(callback != nil, C.CL_INVALID_VALUE)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.destructors = append(c.destructors, func() { C.call_context_destructor(callback, handle, userData) })
	return
}

//export broodGetContextInfo
func broodGetContextInfo(handle C.cl_context, name C.cl_context_info, capacity C.size_t, value unsafe.Pointer, size *C.size_t) (status C.cl_int) {
	defer answer(&status)
	reply(contextOf(handle).info(name), capacity, value, size)
	return
}

func (c *clContext) info(name C.cl_context_info) []byte {
	switch name {
	case C.CL_CONTEXT_REFERENCE_COUNT:
		return c.referenceCount()
	case C.CL_CONTEXT_NUM_DEVICES:
		return bytesOf(C.cl_uint(len(c.core.Devices())))
	case C.CL_CONTEXT_DEVICES:
		return bytesOf(each(c.core.Devices(), deviceHandle)...)
	case C.CL_CONTEXT_PROPERTIES:
		return bytesOf(c.properties...)
	}
	return unknownQuery()
}
