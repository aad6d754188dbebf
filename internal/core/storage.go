package core

import (
	"errors"
	"slices"
	"sync"

	"brood/internal/device"
	"brood/internal/program"
)

// storage is the memory behind a buffer and its sub-buffers. Each device of the context has a
// copy, and the contents move as a whole to the device whose command uses them. The devices that
// share the host's memory have one copy between them.
type storage struct {
	size   uint64
	host   []byte
	copies []device.Memory

	mu      sync.Mutex
	current int
}

func newStorage(devices []*Device, size uint64, host []byte) (*storage, error) {
	s := &storage{size: size, host: host}
	inHostMemory := slices.IndexFunc(devices, func(d *Device) bool { return d.SharesHostMemory })
	for slot, d := range devices {
		if d.SharesHostMemory && slot > inHostMemory {
			s.copies = append(s.copies, s.copies[inHostMemory])
			continue
		}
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
	for slot, memory := range s.copies {
		if slices.Index(s.copies, memory) == slot {
			memory.Release()
		}
	}
}

// moveTo brings the copy in the given slot up to date.
func (s *storage) moveTo(slot int) error {
	if len(s.copies) == 1 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.copies[s.current] == s.copies[slot] {
		return nil
	}
	if err := copyAcross(s.copies[slot], s.copies[s.current], s.size); err != nil {
		return err
	}
	s.current = slot
	return nil
}

// copyAcross copies between devices, through the memory of one that the host can address, if any.
func copyAcross(to, from device.Memory, size uint64) (err error) {
	if _, remote := to.(device.Remote); remote {
		mapErr := withMapped(from, 0, size, program.ReadOnly, func(bytes []byte) { err = writeMemory(to, 0, bytes) })
		return errors.Join(mapErr, err)
	}
	mapErr := withMapped(to, 0, size, program.WriteOnly, func(bytes []byte) { err = readMemory(from, 0, bytes) })
	return errors.Join(mapErr, err)
}

func copyWithin(to device.Memory, toOffset uint64, from device.Memory, fromOffset, size uint64) (err error) {
	if remote, ok := to.(device.Remote); ok {
		return fromDevice("copying a buffer", remote.Copy(toOffset, from, fromOffset, size))
	}
	mapErr := withMapped(from, fromOffset, size, program.ReadOnly, func(bytes []byte) { err = writeMemory(to, toOffset, bytes) })
	return errors.Join(mapErr, err)
}

func readMemory(memory device.Memory, offset uint64, into []byte) error {
	if remote, ok := memory.(device.Remote); ok {
		return fromDevice("reading a buffer", remote.Read(offset, into))
	}
	return withMapped(memory, offset, uint64(len(into)), program.ReadOnly, func(bytes []byte) { mirror(into, bytes) })
}

func writeMemory(memory device.Memory, offset uint64, from []byte) error {
	if remote, ok := memory.(device.Remote); ok {
		return fromDevice("writing a buffer", remote.Write(offset, from))
	}
	return withMapped(memory, offset, uint64(len(from)), program.WriteOnly, func(bytes []byte) { mirror(bytes, from) })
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
	if len(to) > 0 && &to[0] != &from[0] {
		spread(len(to), func(start, end int) { copy(to[start:end], from[start:end]) })
	}
}
