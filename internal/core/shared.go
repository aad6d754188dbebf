package core

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"brood/internal/device"
	"brood/internal/headroom"
	"brood/internal/program"
)

// Shared virtual memory is offered by the devices that can use any address of the host's. So there
// is nothing to map or move, and a kernel may follow any pointer without being told of it.

// maxSharedAlignment is the size of a huge page.
const maxSharedAlignment = 2 << 20

// sharedBlock is one allocation of shared virtual memory.
type sharedBlock struct {
	start, size uint64
	memory      device.Memory
}

// sharedBlocks are a context's allocations, in the order of their addresses.
type sharedBlocks struct {
	mu     sync.Mutex
	blocks []sharedBlock
}

func (s *sharedBlocks) search(address uint64) (index int, found bool) {
	return slices.BinarySearchFunc(s.blocks, address, func(b sharedBlock, address uint64) int { return cmp.Compare(b.start, address) })
}

// AllocateShared returns shared virtual memory, which lasts until FreeShared. An alignment of 0
// suits every type.
func (c *Context) AllocateShared(size, alignment uint64) ([]byte, error) {
	slot := slices.IndexFunc(c.devices, func(d *Device) bool { return d.SharesHostMemory })
	if slot < 0 {
		return nil, refuse(ErrInvalidOperation, "no device of the context has shared virtual memory")
	}
	if err := c.checkBuffer(size, BufferOptions{}); err != nil {
		return nil, err
	}
	if bits.OnesCount64(alignment) > 1 || alignment > maxSharedAlignment {
		return nil, refuse(ErrInvalidValue, "an alignment of %d is not a power of two up to %d", alignment, maxSharedAlignment)
	}
	if err := headroom.Check(size + objectBytes); err != nil {
		return nil, err
	}
	d := c.devices[slot]
	alignment = max(alignment, d.Alignment)
	memory, err := d.backend.Allocate(size + alignment - d.Alignment)
	if err != nil {
		return nil, fromDevice("allocating shared virtual memory", err)
	}
	padding := -memory.Address() % alignment
	bytes, err := memory.Map(padding, size, program.NoAccess)
	if err != nil {
		memory.Release()
		return nil, fromDevice("allocating shared virtual memory", err)
	}
	c.shared.add(sharedBlock{memory.Address() + padding, size, memory})
	return bytes, nil
}

func (s *sharedBlocks) add(block sharedBlock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	index, _ := s.search(block.start)
	s.blocks = slices.Insert(s.blocks, index, block)
}

// FreeShared frees what AllocateShared returned, at once.
func (c *Context) FreeShared(address uint64) error {
	s := &c.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	index, found := s.search(address)
	if !found {
		return refuse(ErrInvalidValue, "%#x is not the start of shared virtual memory that the context has allocated", address)
	}
	s.blocks[index].memory.Release()
	s.blocks = slices.Delete(s.blocks, index, index+1)
	return nil
}

// SharedBytesFrom counts the bytes from an address to the end of the allocation that holds it.
// It is 0 for memory that AllocateShared did not return.
func (c *Context) SharedBytesFrom(address uint64) uint64 {
	s := &c.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	index, found := s.search(address)
	if !found {
		index--
	}
	if index < 0 {
		return 0
	}
	return max(s.blocks[index].start+s.blocks[index].size, address) - address
}

// SetShared sets a pointer to global or constant memory to an address of the host's.
func (k *Kernel) SetShared(index int, address uint64) error {
	if _, err := k.parameterFor(index, program.GlobalBuffer, "a pointer to shared virtual memory"); err != nil {
		return err
	}
	k.set(index, argument{shared: address})
	return nil
}

// CopyShared copies between ranges of the host's memory.
func (q *Queue) CopyShared(to, from []byte, after []*Event) (*Event, error) {
	return q.enqueueTransfer(transfer{uint64(len(to)), func() error { mirror(to, from); return nil }}, after)
}

// FillShared is Fill for a range of the host's memory.
func (q *Queue) FillShared(bytes, pattern []byte, after []*Event) (*Event, error) {
	if err := checkPattern(pattern, 0, uint64(len(bytes))); err != nil {
		return nil, err
	}
	kept := slices.Clone(pattern)
	return q.enqueueTransfer(transfer{uint64(len(bytes)), func() error { repeat(bytes, kept); return nil }}, after)
}
