package core

import (
	"runtime"
	"time"

	"brood/internal/device"
)

// A thread that waits for a command helps to run it, but only launches that it must wait for anyway.
// Any other could keep it long after the command has ended.

const (
	// patience is how long a waiter with nothing to help with stays awake. Sleeping and being woken
	// costs about as much.
	patience = 50 * time.Microsecond
	// maxPrerequisites bounds how far back a waiter follows wait lists. A longer chain keeps the workers awake.
	maxPrerequisites = 8
)

// awaited names the launches of its own queue that must end before the command can.
func (e *Event) awaited() device.Awaited {
	if e.queue == nil {
		return device.Awaited{}
	}
	awaited := device.Awaited{Queue: e.queue.id, Last: e.number}
	if !e.followsAll {
		awaited.First = e.number
	}
	return awaited
}

// await returns when the event has ended.
func (e *Event) await(awaited device.Awaited) {
	if e.queue != nil && !e.hasEnded() {
		e.help(awaited, maxPrerequisites)
	}
	if e.hasEnded() {
		return
	}
	e.mu.Lock()
	if e.hasEnded() {
		e.mu.Unlock()
		return
	}
	if e.ended == nil {
		e.ended = make(chan struct{})
	}
	ended := e.ended
	e.mu.Unlock()
	<-ended
}

func (e *Event) help(awaited device.Awaited, prerequisites int) {
	if earlier := e.prerequisite.Load(); earlier != nil && prerequisites > 0 && !earlier.hasEnded() {
		if earlier.help(earlier.awaited(), prerequisites-1); !earlier.hasEnded() {
			return
		}
	}
	backend, hasEnded := e.queue.device.backend, e.hasEnded
	displaced := backend.Help(awaited, hasEnded)
	if hasEnded() || runtime.NumCPU() == 1 {
		return
	}
	for start := time.Now(); !hasEnded() && time.Since(start) < patience; {
		displaced = displaced || backend.Help(awaited, hasEnded)
	}
}
