package core

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/tidwall/btree"

	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/host/headroom"
)

// Shared virtual memory is offered by the devices that can use any address of the host's. So there
// is nothing to map or move, and a kernel may follow any pointer without being told of it.
// Unified shared memory is the same, under other calls.

// maxSharedAlignment is the size of a huge page.
const maxSharedAlignment = 2 << 20

// SharedBlock is one allocation of shared virtual memory.
type SharedBlock struct {
	Start, Size uint64
	// Label is what AllocateShared was given.
	Label  any
	memory device.Memory
}

// sharedBlocks are a context's allocations, by their addresses.
type sharedBlocks struct {
	mu     sync.Mutex
	blocks btree.Map[uint64, SharedBlock]
}

// AllocateShared returns shared virtual memory, which lasts until FreeShared. An alignment of 0
// suits every type.
func (c *Context) AllocateShared(size, alignment uint64, label any) ([]byte, error) {
	d := c.places[0]
	if !d.SharesHostMemory {
		return nil, refuse(ErrInvalidOperation, "no device of the context has shared virtual memory")
	}
	// Unlike a buffer, it must suit every device.
	if err := checkSize(size, slices.MinFunc(c.places, byMaxAllocation)); err != nil {
		return nil, err
	}
	if bits.OnesCount64(alignment) > 1 || alignment > maxSharedAlignment {
		return nil, refuse(ErrInvalidValue, "an alignment of %d is not a power of two up to %d", alignment, maxSharedAlignment)
	}
	if err := headroom.Check(size + objectBytes); err != nil {
		return nil, err
	}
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
	block := SharedBlock{memory.Address() + padding, size, label, memory}
	block.confine(false)
	c.shared.add(block)
	return bytes, nil
}

func (s *sharedBlocks) add(block SharedBlock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks.Set(block.Start, block)
}

// FreeShared frees what AllocateShared returned, at once.
func (c *Context) FreeShared(address uint64) error {
	s := &c.shared
	s.mu.Lock()
	block, found := s.blocks.Delete(address)
	s.mu.Unlock()
	if !found {
		return refuse(ErrInvalidValue, "%#x is not the start of shared virtual memory that the context has allocated", address)
	}
	block.memory.Release()
	return nil
}

// SharedBlockAt returns the allocation that holds an address. It is zero for memory that AllocateShared did not return.
func (c *Context) SharedBlockAt(address uint64) (found SharedBlock) {
	s := &c.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks.Descend(address, func(start uint64, block SharedBlock) bool {
		if address-start < block.Size {
			found = block
		}
		return false
	})
	return found
}

// SharedBytesFrom counts the bytes from an address to the end of the allocation that holds it, if one does.
func (c *Context) SharedBytesFrom(address uint64) uint64 {
	block := c.SharedBlockAt(address)
	return max(block.Start+block.Size, address) - address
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
