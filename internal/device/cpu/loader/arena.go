package loader

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	// dataGranule keeps what two programs write out of each other's cache lines.
	dataGranule = 128

	minAreaBytes, maxAreaBytes = 256 << 10, 256 << 20
	// maxSharedBytes is the most that is rounded up to a power of two. A larger image gets a chunk of its own.
	maxSharedBytes = 32 << 20
)

// An Arena is memory that many images share, since a process has only some 65,000 mappings. Its
// chunks grow in proportion to what it holds, so there are few. The zero value is ready for use.
type Arena struct {
	mutex  sync.Mutex // guards the areas and counts of the chunks too
	chunks []*chunk
}

// An area is a part of a chunk, from which blocks are cut. A free one is used again for the same size.
type area struct {
	start, uncut, end uint64
	free              map[uint64][]uint64
}

func newArea(start, size uint64) area {
	return area{start: start, uncut: start, end: start + size, free: map[uint64][]uint64{}}
}

// A block is some bytes of a chunk.
type block struct{ start, size uint64 }

func (a *area) hasRoom(size uint64) bool { return len(a.free[size]) > 0 || a.end-a.uncut >= size }

func (a *area) take(size uint64) block {
	if free := a.free[size]; len(free) > 0 {
		a.free[size] = free[:len(free)-1]
		return block{free[len(free)-1], size}
	}
	a.uncut += size
	return block{a.uncut - size, size}
}

func (a *area) give(b block) { a.free[b.size] = append(a.free[b.size], b.start) }

// An allocation is the zeroed memory of one image. The code has whole pages, so that writing it
// disturbs none that runs.
type allocation struct {
	arena      *Arena
	chunk      *chunk
	code, data block
}

func (a *Arena) allocate(codeBytes, dataBytes uint64) (allocation, error) {
	if max(codeBytes, dataBytes) > maxSharedBytes {
		return allocateAlone(codeBytes, dataBytes)
	}
	codeBytes, dataBytes = sizeClass(codeBytes, pageBytes), sizeClass(dataBytes, dataGranule)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	var allCode, allData uint64
	for _, c := range a.chunks {
		if c.code.hasRoom(codeBytes) && c.data.hasRoom(dataBytes) {
			return a.takeFrom(c, codeBytes, dataBytes), nil
		}
		allCode, allData = allCode+c.code.uncut-c.code.start, allData+c.data.uncut-c.data.start
	}
	grown := func(all, needed uint64) uint64 { return max(needed, min(max(all/2, minAreaBytes), maxAreaBytes)) }
	c, err := newChunk(grown(allCode, codeBytes), grown(allData, dataBytes))
	if err != nil {
		return allocation{}, err
	}
	a.chunks = append(a.chunks, c)
	return a.takeFrom(c, codeBytes, dataBytes), nil
}

func allocateAlone(codeBytes, dataBytes uint64) (allocation, error) {
	codeBytes = alignUp(codeBytes, pageBytes)
	c, err := newChunk(codeBytes, dataBytes)
	if err != nil {
		return allocation{}, err
	}
	return new(Arena).takeFrom(c, codeBytes, dataBytes), nil
}

func sizeClass(size, granule uint64) uint64 { return 1 << bits.Len64(max(size, granule)-1) }

func (a *Arena) takeFrom(c *chunk, codeBytes, dataBytes uint64) allocation {
	c.images++
	return allocation{a, c, c.code.take(codeBytes), c.data.take(dataBytes)}
}

// retire keeps later images out of a chunk.
func (a *Arena) retire(c *chunk) {
	a.chunks = slices.DeleteFunc(a.chunks, func(other *chunk) bool { return other == c })
}

// release gives the pages back to the system, and the addresses to later images.
func (m allocation) release() {
	a, c := m.arena, m.chunk
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if c.images--; c.images == 0 {
		a.retire(c)
		c.unmap()
		return
	}
	if c.isSpoilt.Load() || c.wipe(m.code, m.data) != nil {
		a.retire(c)
	}
	c.code.give(m.code)
	c.data.give(m.data)
}
