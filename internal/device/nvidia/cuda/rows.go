package cuda

// #include "driver.h"
import "C"

// Rows lie a pitch apart, both in the host's memory and in the GPU's.
type Rows struct {
	Host                           []byte
	HostPitch, Device, DevicePitch uint64
	Width, Count                   uint64
}

// WriteRows copies to the GPU, and waits.
func (s Stream) WriteRows(r Rows) error {
	if s.takesAtOnce(r) {
		return s.copyRows(r, 1)
	}
	return r.each(func(host []byte, address uint64) error { return s.Write(address, host) })
}

// ReadRows copies from the GPU, and waits.
func (s Stream) ReadRows(r Rows) error {
	if s.takesAtOnce(r) {
		return s.copyRows(r, 0)
	}
	return r.each(s.Read)
}

func (s Stream) takesAtOnce(r Rows) bool {
	return s.context.ref.driver.cuMemcpy2DAsync_v2 != nil && max(r.HostPitch, r.DevicePitch) <= s.context.maxPitch
}

func (s Stream) copyRows(r Rows, upload C.int) error {
	rows := C.struct_rows{
		device: C.device_pointer(r.Device), device_pitch: C.size_t(r.DevicePitch), host_pitch: C.size_t(r.HostPitch),
		width: C.size_t(r.Width), count: C.size_t(r.Count),
	}
	return s.context.check(C.brood_cuda_copy_rows(s.context.ref, s.handle, pointer(r.Host), rows, upload))
}

func (r Rows) each(move func(host []byte, address uint64) error) (err error) {
	for i := uint64(0); i < r.Count && err == nil; i++ {
		err = move(r.Host[i*r.HostPitch:][:r.Width], r.Device+i*r.DevicePitch)
	}
	return err
}
