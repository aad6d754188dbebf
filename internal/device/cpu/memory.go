package cpu

import (
	"fmt"

	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/program"
)

// memory is a buffer, a pipe or a queue. The host and the device see the same bytes.
type memory struct {
	bytes []byte
	free  func()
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
	return buffer, nil
}

// Adopt implements device.Device.
func (d *Device) Adopt(host []byte) (device.Memory, error) {
	return &memory{bytes: host, free: func() {}}, nil
}

func allocate(size uint64) (*memory, error) {
	bytes, free := native.Allocate(size)
	if bytes == nil {
		return nil, fmt.Errorf("allocate %d bytes: %w", size, device.ErrOutOfMemory)
	}
	address := native.Address(bytes)
	bufferSizes.add(address, size)
	return &memory{bytes: bytes, free: func() {
		bufferSizes.remove(address)
		free()
	}}, nil
}

func (m *memory) Address() uint64 { return native.Address(m.bytes) }

func (m *memory) Release() { m.free() }

func (m *memory) Map(offset, size uint64, _ program.Access) ([]byte, error) {
	if total := uint64(len(m.bytes)); offset > total || size > total-offset {
		return nil, fmt.Errorf("cannot map %d bytes at offset %d of %d", size, offset, total)
	}
	return m.bytes[offset:][:size:size], nil
}

func (m *memory) Unmap(uint64, []byte, program.Access) error { return nil }
