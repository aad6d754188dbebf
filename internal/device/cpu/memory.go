package cpu

import (
	"fmt"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"brood/internal/device"
	"brood/internal/device/cpu/native"
	"brood/internal/program"
)

const (
	// From this size on, memory is a mapping of its own.
	mappedBytes   = 128 << 10
	hugePageBytes = 2 << 20

	// Mappings start at different offsets, in steps of a page and an odd number of alignments.
	// Otherwise the same element of each buffer would fall in the same cache set, and loads
	// from one would seem to depend on stores to another.
	staggerBytes = 4096 + 13*native.Alignment
	staggerSteps = 16
)

// mappings counts the mappings made so far, to stagger them.
var mappings atomic.Uint64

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
	if size >= mappedBytes {
		return allocateMapping(size)
	}
	bytes := native.Allocate(size)
	if bytes == nil {
		return nil, fmt.Errorf("allocate %d bytes: %w", size, device.ErrOutOfMemory)
	}
	return &memory{bytes: bytes, free: func() { native.Free(bytes) }}, nil
}

func allocateMapping(size uint64) (*memory, error) {
	stagger := mappings.Add(1) % staggerSteps * staggerBytes
	length, alignment := stagger+size, uint64(1)
	if size >= hugePageBytes {
		alignment = hugePageBytes
	}
	mapping, err := unix.Mmap(-1, 0, int(length+alignment-1), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("allocate %d bytes: %w: %w", size, device.ErrOutOfMemory, err)
	}
	aligned := mapping[-native.Address(mapping)%alignment:][:length:length]
	if alignment == hugePageBytes {
		_ = unix.Madvise(aligned, unix.MADV_HUGEPAGE) // small pages are only slower
	}
	return &memory{bytes: aligned[stagger:], free: func() { _ = unix.Munmap(mapping) }}, nil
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
