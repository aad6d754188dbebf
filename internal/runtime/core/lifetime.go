package core

import (
	"slices"
	"sync"
	"sync/atomic"
)

// lifetime counts the users of an object: its creator, commands and other objects.
type lifetime struct {
	users    atomic.Int64
	released atomic.Bool
	// destroy frees the object. It runs the user's callbacks through call.
	destroy func(call func(callback func()))

	mu          sync.Mutex
	destructors []func()
}

func (l *lifetime) begin(destroy func(call func(callback func()))) {
	l.users.Store(1)
	l.destroy = destroy
}

// hold adds a user, unless the object is gone.
func (l *lifetime) hold() bool {
	for {
		users := l.users.Load()
		if users == 0 {
			return false
		}
		if l.users.CompareAndSwap(users, users+1) {
			return true
		}
	}
}

// drop removes a user.
func (l *lifetime) drop(call func(callback func())) {
	if l.users.Add(-1) == 0 {
		l.destroy(call)
	}
}

// release ends the creator's use. Only the first call counts.
func (l *lifetime) release() {
	if !l.released.Swap(true) {
		l.drop(callNow)
	}
}

func (l *lifetime) onDestroy(callback func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.destructors = append(l.destructors, callback)
}

// callDestructors runs the callbacks, the newest first.
func (l *lifetime) callDestructors(call func(callback func())) {
	l.mu.Lock()
	destructors := l.destructors
	l.mu.Unlock()
	for _, destructor := range slices.Backward(destructors) {
		call(destructor)
	}
}

func callNow(callback func()) { callback() }

// holdAll holds every object or none.
func holdAll(objects []*lifetime) bool {
	for i, object := range objects {
		if !object.hold() {
			dropAll(objects[:i], callNow)
			return false
		}
	}
	return true
}

func dropAll(objects []*lifetime, call func(callback func())) {
	for _, object := range objects {
		object.drop(call)
	}
}
