// Package machine executes PTX on the host, as a model of one NVIDIA GPU. It is strict where
// hardware is silent, and it is not safe for concurrent use.
package machine

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// space is a state space.
type space uint8

const (
	generic space = iota
	global
	constant
	shared
	local
	parameter
)

var spaceNames = []string{"generic", "global", "const", "shared", "local", "param"}

func (s space) String() string { return spaceNames[s] }

// No address is valid in two state spaces, so that an access in the wrong one cannot go unnoticed.
// Shared, local and parameter addresses start at base. Adding window makes them generic.
const (
	windowBytes = 1 << 28
	deviceBase  = 0x2000_0000_0000
	// guardBytes of addresses lie unused between allocations.
	guardBytes = 1 << 20
)

func (s space) base() uint64 { return uint64(s) * windowBytes }

func (s space) window() uint64 {
	if s < shared {
		return 0
	}
	return uint64(s) << 40
}

// spaceOf tells which window a generic address is in, and takes all others for global.
func spaceOf(address uint64) space {
	if s := address >> 40; s >= uint64(shared) && s <= uint64(parameter) && address-space(s).window()-space(s).base() < windowBytes {
		return space(s)
	}
	return global
}

// poison is in all memory that a kernel has no right to expect anything of.
const poison = 0xA5

func spoil(bytes []byte) {
	if len(bytes) > 0 {
		bytes[0] = poison
	}
	for done := 1; done < len(bytes); done *= 2 {
		copy(bytes[done:], bytes[:done])
	}
}

// Region is a range of memory that kernels can reach.
type Region struct {
	Address uint64
	// Bytes is nil once the region is freed.
	Bytes []byte
	// OfHost is set for host memory that is mapped into the device.
	OfHost bool
	space  space
}

// Memory is the address space of a device.
type Memory struct {
	// Used counts the bytes that are allocated on the device.
	Used    uint64
	regions []*Region // by address
	next    uint64
}

// Allocate returns a region with undefined contents, at an address that is aligned to 256 bytes
// and no more, and that is never used again.
func (m *Memory) Allocate(size uint64) (*Region, error) {
	const spoiled = 4 << 20 // so that the unused part of a large region costs nothing
	bytes, err := unix.Mmap(-1, 0, int(max(size, 1)), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("allocating %d bytes: %w", size, err)
	}
	spoil(bytes[:min(size, spoiled)])
	r := &Region{Address: deviceBase + m.next + 256, Bytes: bytes[:size], space: global}
	m.next += alignUp(size, guardBytes) + guardBytes
	m.Used += size
	m.insert(r)
	return r, nil
}

// MapHost lets kernels reach host memory at its own address.
func (m *Memory) MapHost(address uint64, bytes []byte) *Region {
	r := &Region{Address: address, Bytes: bytes, OfHost: true, space: global}
	m.insert(r)
	return r
}

func (m *Memory) search(address uint64) (int, bool) {
	return slices.BinarySearchFunc(m.regions, address, func(r *Region, a uint64) int { return cmp.Compare(r.Address, a) })
}

func (m *Memory) insert(r *Region) {
	i, _ := m.search(r.Address)
	m.regions = slices.Insert(m.regions, i, r)
}

// Free ends a region.
func (m *Memory) Free(r *Region) {
	m.regions = slices.DeleteFunc(m.regions, func(other *Region) bool { return other == r })
	if !r.OfHost {
		m.Used -= uint64(len(r.Bytes))
		_ = unix.Munmap(r.Bytes[:cap(r.Bytes)]) // fails only for what was not mapped
	}
	r.Bytes = nil
}

// Find returns the region that holds an address, or nil.
func (m *Memory) Find(address uint64) *Region {
	i, found := m.search(address)
	if !found {
		i--
	}
	if i < 0 || address-m.regions[i].Address >= uint64(len(m.regions[i].Bytes)) {
		return nil
	}
	return m.regions[i]
}

// Slice returns a range that lies within one region, or nil.
func (m *Memory) Slice(address, size uint64) []byte {
	r := m.Find(address)
	if r == nil {
		return nil
	}
	return within(r.Bytes, address-r.Address, size)
}

func within(bytes []byte, offset, size uint64) []byte {
	if length := uint64(len(bytes)); offset > length || size > length-offset {
		return nil
	}
	return bytes[offset : offset+size]
}

func alignUp(value, alignment uint64) uint64 { return (value + alignment - 1) / alignment * alignment }
