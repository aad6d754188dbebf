package loader

import (
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"brood/internal/host/headroom"
)

const (
	writable   = unix.PROT_READ | unix.PROT_WRITE
	executable = unix.PROT_READ | unix.PROT_EXEC
)

var pageBytes = uint64(unix.Getpagesize())

// errNoLongerExecutable is what comes of a chunk from before the host forbade memory to turn executable.
var errNoLongerExecutable = errors.New("the code cannot be made executable")

// A chunk is executable pages for code and constants and, within their reach, writable ones for data.
type chunk struct {
	memory []byte
	// alias is a second mapping of the code's pages, through which they are written where memory may
	// not turn executable, as under PR_SET_MDWE. Elsewhere it is nil.
	alias []byte
	// isSpoilt is set once code that has been written could not be protected again.
	isSpoilt atomic.Bool

	code, data area
	images     int
}

func newChunk(codeBytes, dataBytes uint64) (*chunk, error) {
	codeBytes, dataBytes = alignUp(codeBytes, pageBytes), alignUp(dataBytes, pageBytes)
	memory, err := mapPages(-1, nil, codeBytes+dataBytes, writable, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, err
	}
	// Linux joins the pieces that mprotect cuts a mapping into only if it was written while it was whole.
	memory[0] = 0
	c := &chunk{memory: memory, code: newArea(0, codeBytes), data: newArea(codeBytes, dataBytes)}
	if unix.Mprotect(memory[:codeBytes], executable) != nil {
		if err := c.mapAlias(memory[:codeBytes]); err != nil {
			c.unmap()
			return nil, fmt.Errorf("get executable memory: %w", err)
		}
	}
	return c, nil
}

// mapAlias replaces the code's pages with ones that are executable from the start. A forked child gets neither view.
func (c *chunk) mapAlias(code []byte) error {
	if c.aliasFile(code) != nil {
		if err := c.aliasSharedMemory(code); err != nil {
			return err
		}
	}
	return errors.Join(unix.Mprotect(c.alias, unix.PROT_NONE), unix.Madvise(c.alias, unix.MADV_DONTFORK), unix.Madvise(code, unix.MADV_DONTFORK))
}

// aliasFile maps the code privately, which a debugger needs for its breakpoints. On Linux such a
// mapping shows what is later written to the file.
func (c *chunk) aliasFile(code []byte) error {
	size := uint64(len(code))
	if size > headroom.MaxFileBytes() {
		return unix.EFBIG
	}
	file, err := unix.MemfdCreate("brood-kernels", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	if err := unix.Ftruncate(file, int64(size)); err != nil {
		return err
	}
	if _, err := mapPages(file, code, size, executable, unix.MAP_PRIVATE|unix.MAP_FIXED); err != nil {
		return err
	}
	c.alias, err = mapPages(file, nil, size, unix.PROT_NONE, unix.MAP_SHARED)
	return err
}

// aliasSharedMemory needs no file and no descriptor. Remapping none of a shared mapping's bytes maps it again.
func (c *chunk) aliasSharedMemory(code []byte) error {
	if _, err := mapPages(-1, code, uint64(len(code)), executable, unix.MAP_SHARED|unix.MAP_ANONYMOUS|unix.MAP_FIXED); err != nil {
		return err
	}
	start, err := unix.MremapPtr(unsafe.Pointer(&code[0]), 0, nil, uintptr(len(code)), unix.MREMAP_MAYMOVE)
	if err == nil {
		c.alias = unsafe.Slice((*byte)(start), len(code))
	}
	return err
}

func mapPages(file int, at []byte, size uint64, protection, flags int) ([]byte, error) {
	start, err := unix.MmapPtr(file, 0, unsafe.Pointer(unsafe.SliceData(at)), uintptr(size), protection, flags)
	if err != nil {
		return nil, fmt.Errorf("map %d bytes: %w", size, err)
	}
	return unsafe.Slice((*byte)(start), size), nil
}

func (c *chunk) unmap() {
	for _, mapping := range [][]byte{c.memory, c.alias} {
		if mapping != nil {
			_ = unix.MunmapPtr(unsafe.Pointer(&mapping[0]), uintptr(len(mapping))) // fails only for a range that is not a mapping
		}
	}
}

func (b block) in(memory []byte) []byte { return memory[b.start:][:b.size] }

// writeCode lends a block of code to write.
func (c *chunk) writeCode(code block, write func(pages []byte) error) error {
	pages, protection := code.in(c.memory), executable
	if c.alias != nil {
		pages, protection = code.in(c.alias), unix.PROT_NONE
	}
	if err := unix.Mprotect(pages, writable); err != nil {
		return fmt.Errorf("make room for the code: %w", err)
	}
	err := write(pages)
	if refusal := unix.Mprotect(pages, protection); refusal != nil {
		c.isSpoilt.Store(true)
		return fmt.Errorf("%w: %w", errNoLongerExecutable, refusal)
	}
	return err
}

// wipe makes the blocks of an image zeros, which take no memory if they are whole pages.
func (c *chunk) wipe(code, data block) error {
	end := data.start + data.size
	firstPage := min(alignUp(data.start, pageBytes), end)
	endOfPages := max(end&^(pageBytes-1), firstPage)
	clear(c.memory[data.start:firstPage])
	clear(c.memory[endOfPages:end])
	discard(c.memory[firstPage:endOfPages], unix.MADV_DONTNEED)

	// Of a file's pages, that drops only the copies in which a debugger has set breakpoints.
	if unix.Madvise(code.in(c.memory), unix.MADV_DONTNEED) == nil && c.alias == nil {
		return nil
	}
	return c.writeCode(code, func(pages []byte) error {
		discard(pages, unix.MADV_REMOVE)
		return nil
	})
}

// discard clears the pages that Linux will not take back, as in a host that has locked its memory.
func discard(pages []byte, advice int) {
	if unix.Madvise(pages, advice) != nil {
		clear(pages)
	}
}
