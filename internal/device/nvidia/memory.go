package nvidia

import (
	"fmt"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/nvidia/cuda"
	"brood/internal/device/nvidia/native"
)

// memory is a plain allocation on the GPU. It implements device.Memory and device.Remote.
type memory struct {
	session       *session
	address, size uint64
}

var _ device.Remote = (*memory)(nil)

// Allocate implements device.Device.
func (d *Device) Allocate(size uint64) (device.Memory, error) {
	if size > d.description.MaxAllocationBytes {
		return nil, fmt.Errorf("allocate %d bytes, where the limit is %d: %w", size, d.description.MaxAllocationBytes, device.ErrOutOfMemory)
	}
	m, err := d.allocate(size)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Adopt implements device.Device. The GPU works on a copy, which the core brings back when the
// host maps the buffer.
func (d *Device) Adopt(host []byte) (device.Memory, error) {
	m, err := d.allocate(uint64(len(host)))
	if err != nil {
		return nil, err
	}
	if err := m.Write(0, host); err != nil {
		m.Release()
		return nil, err
	}
	return m, nil
}

func (d *Device) allocate(size uint64) (*memory, error) {
	s, err := d.session()
	if err != nil {
		return nil, err
	}
	address, err := s.context.Allocate(size)
	if err != nil {
		return nil, fromDriver(fmt.Sprintf("allocate %d bytes", size), err)
	}
	return &memory{s, address, size}, nil
}

func (m *memory) Address() uint64 { return m.address }

func (m *memory) Release() { m.session.context.Free(m.address) }

func (m *memory) check(offset, size uint64) error {
	if offset > m.size || size > m.size-offset {
		return fmt.Errorf("cannot reach %d bytes at offset %d of %d", size, offset, m.size)
	}
	return nil
}

func (m *memory) Read(offset uint64, into []byte) error {
	if err := m.check(offset, uint64(len(into))); err != nil {
		return err
	}
	return fromDriver("copy from the GPU", m.session.transfers.Read(into, m.address+offset))
}

func (m *memory) Write(offset uint64, from []byte) error {
	if err := m.check(offset, uint64(len(from))); err != nil {
		return err
	}
	return fromDriver("copy to the GPU", m.session.transfers.Write(m.address+offset, from))
}

func (m *memory) ReadRows(offset, pitch uint64, into device.Rows) error {
	return fromDriver("copy from the GPU", m.moveRows(m.session.transfers.ReadRows, offset, pitch, into))
}

func (m *memory) WriteRows(offset, pitch uint64, from device.Rows) error {
	return fromDriver("copy to the GPU", m.moveRows(m.session.transfers.WriteRows, offset, pitch, from))
}

func (m *memory) moveRows(move func(cuda.Rows) error, offset, pitch uint64, host device.Rows) error {
	if err := m.check(offset, (host.Count-1)*pitch+host.Width); err != nil {
		return err
	}
	return move(cuda.Rows{
		Host: host.Bytes, HostPitch: host.Pitch, Device: m.address + offset, DevicePitch: pitch, Width: host.Width, Count: host.Count,
	})
}

func (m *memory) Copy(offset uint64, from device.Memory, fromOffset, size uint64) error {
	if err := m.check(offset, size); err != nil || size == 0 {
		return err
	}
	err := m.session.transfers.BeginCopy(m.address+offset, from.Address()+fromOffset, size)
	if err == nil {
		err = m.session.transfers.Wait()
	}
	return fromDriver("copy within the GPU", err)
}

// Map lends memory of the host's, with a copy of the range if the caller may read it.
func (m *memory) Map(offset, size uint64, access program.Access) ([]byte, error) {
	if err := m.check(offset, size); err != nil {
		return nil, err
	}
	view, err := hostMemory(size)
	if err != nil || access != program.ReadOnly && access != program.ReadWrite {
		return view, err
	}
	if err := m.Read(offset, view); err != nil {
		freeHostMemory(view)
		return nil, err
	}
	return view, nil
}

func (m *memory) Unmap(offset uint64, view []byte, access program.Access) error {
	defer freeHostMemory(view)
	if access == program.WriteOnly || access == program.ReadWrite {
		return m.Write(offset, view)
	}
	return nil
}

// hostMemory comes from outside Go's heap, which cannot fail softly.
func hostMemory(size uint64) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	bytes := native.AllocateOnHost(size)
	if bytes == nil {
		return nil, fmt.Errorf("allocate %d bytes on the host: %w", size, device.ErrOutOfMemory)
	}
	return bytes, nil
}

func freeHostMemory(bytes []byte) { native.FreeOnHost(bytes) }
