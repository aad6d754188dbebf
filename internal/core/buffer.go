package core

import (
	"sync"

	"brood/internal/headroom"
	"brood/internal/program"
)

// BufferOptions say where a buffer's bytes come from. At most one is set, with the buffer's size.
type BufferOptions struct {
	// Host is memory that the buffer uses until it is destroyed. Maps return parts of it.
	Host []byte
	// Contents are copied into the buffer.
	Contents []byte
}

// Buffer is a range of global memory.
type Buffer struct {
	life         lifetime
	context      *Context
	storage      *storage
	parent       *Buffer
	offset, size uint64

	mu       sync.Mutex
	mappings []*mapping
}

var (
	errForeignBuffer  = refuse(ErrInvalidContext, "the buffer is not of the queue's context")
	errBufferReleased = refuse(ErrInvalidMemory, "the buffer has been released")
)

// NewBuffer makes a buffer. Without options its contents are undefined.
func (c *Context) NewBuffer(size uint64, options BufferOptions) (*Buffer, error) {
	if err := c.checkBuffer(size, options); err != nil {
		return nil, err
	}
	if err := headroom.Check(size - uint64(len(options.Host)) + objectBytes); err != nil {
		return nil, err
	}
	storage, err := newStorage(c.devices, size, options.Host)
	if err != nil {
		return nil, err
	}
	b := &Buffer{context: c, storage: storage, size: size}
	b.life.begin(func(call func(func())) {
		b.abandonMappings()
		storage.release()
		b.life.callDestructors(call)
	})
	if options.Contents != nil {
		if err := b.write(0, 0, options.Contents); err != nil {
			b.Release()
			return nil, err
		}
	}
	return b, nil
}

func (c *Context) checkBuffer(size uint64, options BufferOptions) error {
	for _, d := range c.devices {
		if size == 0 || size > d.MaxAllocationBytes {
			return refuse(ErrInvalidBufferSize, "%d bytes is not between 1 and the device's limit of %d", size, d.MaxAllocationBytes)
		}
	}
	if options.Host != nil && options.Contents != nil {
		return refuse(ErrInvalidValue, "a buffer cannot both use and copy host memory")
	}
	for _, bytes := range [][]byte{options.Host, options.Contents} {
		if bytes != nil && uint64(len(bytes)) != size {
			return refuse(ErrInvalidValue, "%d bytes of host memory for a buffer of %d", len(bytes), size)
		}
	}
	return nil
}

// NewSubBuffer makes a buffer that is a part of b.
func (b *Buffer) NewSubBuffer(offset, size uint64) (*Buffer, error) {
	if b.parent != nil {
		return nil, refuse(ErrInvalidMemory, "a sub-buffer cannot have sub-buffers")
	}
	if size == 0 {
		return nil, refuse(ErrInvalidBufferSize, "a sub-buffer cannot be empty")
	}
	if err := b.checkRange(offset, size); err != nil {
		return nil, err
	}
	for _, d := range b.context.devices {
		if offset%d.Alignment != 0 {
			return nil, refuse(ErrMisaligned, "offset %d is not a multiple of %d", offset, d.Alignment)
		}
	}
	if !b.life.hold() {
		return nil, errBufferReleased
	}
	part := &Buffer{context: b.context, storage: b.storage, parent: b, offset: offset, size: size}
	part.life.begin(func(call func(func())) {
		part.abandonMappings()
		part.life.callDestructors(call)
		b.life.drop(call)
	})
	return part, nil
}

// Size is in bytes.
func (b *Buffer) Size() uint64 { return b.size }

// Offset is where a sub-buffer starts in its parent.
func (b *Buffer) Offset() uint64 { return b.offset }

// OnDestroy calls back when the buffer no longer uses its memory. The newest callback comes first.
func (b *Buffer) OnDestroy(callback func()) { b.life.onDestroy(callback) }

// Release frees the buffer once no command or sub-buffer uses it.
func (b *Buffer) Release() { b.life.release() }

func (b *Buffer) checkRange(offset, size uint64) error {
	if offset > b.size || size > b.size-offset {
		return refuse(ErrInvalidValue, "%d bytes at offset %d are outside a buffer of %d", size, offset, b.size)
	}
	return nil
}

// access lends use a range of the buffer as it is on the device in the given slot.
func (b *Buffer) access(slot int, offset, size uint64, access program.Access, use func(bytes []byte)) error {
	if err := b.storage.moveTo(slot); err != nil {
		return err
	}
	return withMapped(b.storage.copies[slot], b.offset+offset, size, access, use)
}

func (b *Buffer) read(slot int, offset uint64, into []byte) error {
	if err := b.storage.moveTo(slot); err != nil {
		return err
	}
	return readMemory(b.storage.copies[slot], b.offset+offset, into)
}

func (b *Buffer) write(slot int, offset uint64, from []byte) error {
	if err := b.storage.moveTo(slot); err != nil {
		return err
	}
	return writeMemory(b.storage.copies[slot], b.offset+offset, from)
}
