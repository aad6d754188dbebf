package cpu

import "sync"

// A registry finds live objects by address, which is all that a launch's arguments say of them.
type registry[T any] struct {
	mutex   sync.Mutex
	objects map[uint64]T
}

// Like the addresses, this belongs to the process: all parts of a device share their memory.
var pipes registry[*pipe]

func (r *registry[T]) add(address uint64, object T) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.objects == nil {
		r.objects = map[uint64]T{}
	}
	r.objects[address] = object
}

func (r *registry[T]) remove(address uint64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.objects, address)
}

func (r *registry[T]) find(address uint64) (T, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	object, found := r.objects[address]
	return object, found
}
