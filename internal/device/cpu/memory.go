package cpu

import (
	"fmt"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/native"
)

// memory is a buffer or a pipe. The host and the device see the same bytes.
type memory struct {
	bytes []byte
	// allocation is zero for memory that the host owns.
	allocation native.Allocation
	index      int // among the live buffers
}

// Allocate implements device.Device.
func (d *Device) Allocate(size uint64) (device.Memory, error) {
	if size > d.description.MaxAllocationBytes {
		return nil, fmt.Errorf("allocate %d bytes, where the limit is %d: %w", size, d.description.MaxAllocationBytes, device.ErrOutOfMemory)
	}
	buffer, err := allocate(size)
	if err != nil {
		return nil, err
	}
	return d.checkedIfWanted(buffer), nil
}

// Adopt implements device.Device.
func (d *Device) Adopt(host []byte) (device.Memory, error) {
	return d.checkedIfWanted(&memory{bytes: host}), nil
}

func allocate(size uint64) (*memory, error) {
	bytes, allocation := native.Allocate(size)
	if bytes == nil {
		return nil, fmt.Errorf("allocate %d bytes: %w", size, device.ErrOutOfMemory)
	}
	m := &memory{bytes: bytes, allocation: allocation}
	buffers.add(m)
	return m, nil
}

func (m *memory) Address() uint64 { return native.Address(m.bytes) }

func (m *memory) Release() {
	if m.allocation != (native.Allocation{}) {
		buffers.remove(m)
		m.allocation.Free()
	}
}

func (m *memory) Map(offset, size uint64, _ program.Access) ([]byte, error) {
	if total := uint64(len(m.bytes)); offset > total || size > total-offset {
		return nil, fmt.Errorf("cannot map %d bytes at offset %d of %d", size, offset, total)
	}
	return m.bytes[offset:][:size:size], nil
}

func (m *memory) Unmap(uint64, []byte, program.Access) error { return nil }

// queue is a device queue, which lies in the C heap.
type queue struct{ bytes []byte }

func (q *queue) Address() uint64 { return native.Address(q.bytes) }

func (q *queue) Release() { native.Free(q.bytes) }
