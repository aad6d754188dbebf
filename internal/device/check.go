package device

// What a device whose Target has checks must be told.

// BufferArgument describes the buffer or sub-buffer that a launch has for a parameter.
type BufferArgument struct {
	Parameter  int
	Bytes      uint64
	IsReadOnly bool
}

// Confinable is memory of which checked kernels may be allowed less than all.
type Confinable interface {
	// Confine makes it an allocation of shared virtual memory with only these bytes.
	Confine(offset, size uint64, isReadOnly bool)
}
