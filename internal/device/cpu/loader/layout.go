package loader

import (
	"debug/elf"
	"fmt"
	"math/bits"

	"golang.org/x/sys/unix"
)

const (
	// maxImageBytes keeps everything in an image within reach of a 32-bit displacement.
	maxImageBytes = 1 << 31
	// Each symbol has a slot in the table of addresses (the GOT), and a jump through it (the PLT).
	slotBytes, jumpBytes = 8, 8
)

// A segment is the pages that share one protection.
type segment struct {
	start, end uint64
	protection int
}

// A layout says where each part of an object goes, as offsets in the image.
type layout struct {
	sections        map[elf.SectionIndex]uint64
	slots, jumps    uint64
	segments        []segment
	size, alignment uint64
}

func protectionOf(section *elf.Section) int {
	switch {
	case section.Flags&elf.SHF_EXECINSTR != 0:
		return unix.PROT_READ | unix.PROT_EXEC
	case section.Flags&elf.SHF_WRITE != 0:
		return unix.PROT_READ | unix.PROT_WRITE
	default:
		return unix.PROT_READ
	}
}

func newLayout(file *elf.File, symbols []elf.Symbol, fileBytes uint64) (*layout, error) {
	page := uint64(unix.Getpagesize())
	l := &layout{sections: map[elf.SectionIndex]uint64{}, alignment: page}
	for _, protection := range []int{unix.PROT_READ | unix.PROT_EXEC, unix.PROT_READ, unix.PROT_READ | unix.PROT_WRITE} {
		start := l.size
		for index, section := range file.Sections {
			if section.Flags&elf.SHF_ALLOC == 0 || protectionOf(section) != protection {
				continue
			}
			if err := checkSection(section, fileBytes); err != nil {
				return nil, err
			}
			l.sections[elf.SectionIndex(index)] = l.place(section.Size, max(section.Addralign, 1))
		}
		switch protection {
		case unix.PROT_READ | unix.PROT_EXEC:
			l.jumps = l.place(uint64(len(symbols))*jumpBytes, jumpBytes)
		case unix.PROT_READ:
			l.slots = l.place(uint64(len(symbols))*slotBytes, slotBytes)
		}
		if end := l.place(0, page); end > start { // an object need not have anything to write to
			l.segments = append(l.segments, segment{start, end, protection})
		}
	}
	if l.size > maxImageBytes {
		return nil, fmt.Errorf("the object needs %d bytes, and at most %d can be loaded", l.size, maxImageBytes)
	}
	return l, nil
}

func (l *layout) place(size, alignment uint64) uint64 {
	start := (l.size + alignment - 1) &^ (alignment - 1)
	l.size = start + size
	l.alignment = max(l.alignment, alignment)
	return start
}

func checkSection(section *elf.Section, fileBytes uint64) error {
	switch {
	case section.Size > maxImageBytes:
		return fmt.Errorf("section %s needs %d bytes, and at most %d can be loaded", section.Name, section.Size, maxImageBytes)
	case section.Addralign > maxImageBytes || bits.OnesCount64(section.Addralign) > 1:
		return fmt.Errorf("section %s has the impossible alignment %d", section.Name, section.Addralign)
	case section.Flags&(elf.SHF_TLS|elf.SHF_COMPRESSED) != 0:
		return fmt.Errorf("section %s has the unsupported flags %v", section.Name, section.Flags)
	case section.Type != elf.SHT_NOBITS && !within(section.Offset, section.Size, fileBytes):
		return fmt.Errorf("section %s lies outside the object", section.Name)
	}
	return nil
}

// within tells whether size bytes at an offset fit in a total.
func within(offset, size, total uint64) bool {
	return offset <= total && size <= total-offset
}
