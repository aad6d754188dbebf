package core

import (
	"cmp"
	"sync"

	"github.com/tidwall/btree"

	"brood/internal/device"
)

// storage is the memory behind a buffer and its sub-buffers. It starts in the first place that takes
// it, and gets a copy in another when a command for that place is enqueued.
type storage struct {
	size uint64
	host []byte
	// first is the copy that it starts with.
	first      device.Memory
	firstPlace int
	// replicas is nil in a context with one place, which keeps track of nothing.
	replicas *replicas

	// mu guards the mappings of all its buffers.
	mu sync.Mutex
	// claims are the mappings for writing, by their offsets here. They do not overlap.
	claims *btree.Map[uint64, *mapping]
}

func (s *storage) allocate(places []*Device, hasContents bool) (err error) {
	for place, d := range places {
		if s.size > d.MaxAllocationBytes {
			continue
		}
		memory, failure := s.allocateOn(d.backend)
		if failure != nil {
			err = cmp.Or(err, fromDevice("making a buffer", failure))
			continue
		}
		s.first, s.firstPlace = memory, place
		if len(places) > 1 {
			s.replicate(len(places), hasContents)
		}
		return nil
	}
	return err
}

func (s *storage) allocateOn(backend device.Device) (device.Memory, error) {
	if s.host != nil {
		return backend.Adopt(s.host)
	}
	return backend.Allocate(s.size)
}

func (s *storage) replicate(places int, hasContents bool) {
	s.replicas = &replicas{copies: make([]lazy[device.Memory], places), fetched: make([]box, places)}
	s.replicas.copies[s.firstPlace].value.Store(&s.first)
	valid := everywhere
	if hasContents {
		valid = only(s.firstPlace)
	}
	s.replicas.validity.start(s.size, valid)
}

// provide makes the copy that a queue's commands use, if there is none. The caller holds the buffer.
func (s *storage) provide(q *Queue) error {
	if s.replicas == nil {
		return nil
	}
	_, err := s.replicas.copies[q.memoryPlace].get(func() (device.Memory, error) {
		d := q.context.places[q.memoryPlace]
		if s.size > d.MaxAllocationBytes {
			return nil, refuse(ErrOutOfMemory, "a buffer of %d bytes is over the limit of %d on %s; use it on another device of the context",
				s.size, d.MaxAllocationBytes, d.Name)
		}
		memory, err := d.backend.Allocate(s.size)
		return memory, fromDevice("making a buffer's copy on "+d.Name, err)
	})
	return err
}

// in returns the copy that has been provided for a place, whose bytes may be stale.
func (s *storage) in(place int) device.Memory {
	if s.replicas == nil {
		return s.first
	}
	return s.replicas.in(place)
}

// share brings a box up to date in a place.
func (s *storage) share(place int, area box) error {
	if s.replicas == nil {
		return nil
	}
	return s.replicas.share(place, area)
}

// source returns a copy from which the host can read a box, which is that of the place if no other has it all.
func (s *storage) source(place int, area box) (device.Memory, error) {
	if s.replicas == nil {
		return s.first, nil
	}
	if memory := s.replicas.holder(area); memory != nil {
		return memory, nil
	}
	return s.in(place), s.share(place, area)
}

// modify has write replace every byte of a box in the copy of a place.
func (s *storage) modify(place int, area box, write func(device.Memory) error) error {
	if s.replicas == nil {
		return write(s.first)
	}
	return s.replicas.modify(place, area, func() error { return write(s.in(place)) })
}

func (s *storage) release() {
	if s.replicas == nil {
		s.first.Release()
		return
	}
	for place := range s.replicas.copies {
		if memory := s.in(place); memory != nil {
			memory.Release()
		}
	}
}
