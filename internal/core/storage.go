package core

import (
	"errors"
	"sync"

	"brood/internal/device"
	"brood/internal/program"
)

// storage is the memory behind a buffer and its sub-buffers. Each device of the context has a
// copy, and the contents move as a whole to the device whose command uses them.
type storage struct {
	size   uint64
	host   []byte
	copies []device.Memory

	mu      sync.Mutex
	current int
}

func newStorage(devices []*Device, size uint64, host []byte) (*storage, error) {
	s := &storage{size: size, host: host}
	for _, d := range devices {
		memory, err := s.allocate(d.backend)
		if err != nil {
			s.release()
			return nil, fromDevice("making a buffer", err)
		}
		s.copies = append(s.copies, memory)
	}
	return s, nil
}

func (s *storage) allocate(backend device.Device) (device.Memory, error) {
	if s.host != nil {
		return backend.Adopt(s.host)
	}
	return backend.Allocate(s.size)
}

func (s *storage) release() {
	for _, memory := range s.copies {
		memory.Release()
	}
}

// moveTo brings the copy in the given slot up to date.
func (s *storage) moveTo(slot int) error {
	if len(s.copies) == 1 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == slot {
		return nil
	}
	var writeErr error
	readErr := withMapped(s.copies[s.current], 0, s.size, program.ReadOnly, func(from []byte) {
		writeErr = withMapped(s.copies[slot], 0, s.size, program.WriteOnly, func(to []byte) { mirror(to, from) })
	})
	if err := errors.Join(readErr, writeErr); err != nil {
		return err
	}
	s.current = slot
	return nil
}

func withMapped(memory device.Memory, offset, size uint64, access program.Access, use func(bytes []byte)) error {
	if size == 0 {
		return nil
	}
	bytes, err := memory.Map(offset, size, access)
	if err != nil {
		return fromDevice("mapping a buffer", err)
	}
	use(bytes)
	if err := memory.Unmap(offset, bytes, access); err != nil {
		return fromDevice("unmapping a buffer", err)
	}
	return nil
}

// mirror copies between two views of a range, unless they are the same memory.
func mirror(to, from []byte) {
	if &to[0] != &from[0] {
		copy(to, from)
	}
}
