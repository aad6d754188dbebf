package core

import "sync"

// dispatcher runs the user's callbacks in order on a goroutine of its own. Commands end on a
// device's workers and on host threads that may hold locks, and neither can afford to run them.
type dispatcher struct {
	run func(callback func())

	mu      sync.Mutex
	waiting []func()
	running bool
}

func (d *dispatcher) post(callback func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.waiting = append(d.waiting, callback)
	if !d.running {
		d.running = true
		go d.drain()
	}
}

func (d *dispatcher) drain() {
	for {
		d.mu.Lock()
		batch := d.waiting
		d.waiting, d.running = nil, len(batch) > 0
		d.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, callback := range batch {
			d.run(callback)
		}
	}
}
